#include "platform/processors.h"

#include "base/util.h"

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>

// The system refuses a mask with fewer bits than the machine has processors.
typedef cpu_set_t Mask[8];

static Mask noted;
static unsigned noted_count;

static void add_mask_of(pid_t thread, Mask sum) {
  Mask mask;
  if (sched_getaffinity(thread, sizeof mask, mask) == 0) CPU_OR_S(sizeof mask, sum, sum, mask);
}

// If dlopen brings Ferry in, libomp may have bound this thread already, and spread its others.
void processors_note(void) {
  add_mask_of(0, noted);
  DIR *threads = opendir("/proc/self/task");
  for (const struct dirent *entry; threads && (entry = readdir(threads));)
    if (*entry->d_name != '.') add_mask_of((pid_t)strtol(entry->d_name, NULL, 10), noted);
  if (threads) closedir(threads);
  noted_count = (unsigned)CPU_COUNT_S(sizeof noted, noted);
}

unsigned processors_count(void) {
  if (noted_count) return noted_count;
  Mask own = {0};
  add_mask_of(0, own);
  return (unsigned)MAX(CPU_COUNT_S(sizeof own, own), 1);
}

void processors_give_to(pthread_t thread) {
  if (noted_count) pthread_setaffinity_np(thread, sizeof noted, noted);
}
