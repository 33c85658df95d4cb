// The threads that stage a large copy have all the processors that the process was started with,
// and no others, though OpenMP has bound the thread that asks for the copy.
// RUN: %cc -O1 -D_GNU_SOURCE %s -o %t
// RUN: %with-cuda-double OMP_PROC_BIND=true OMP_PLACES=threads OMP_TARGET_OFFLOAD=mandatory %t
#include "check.h"

#include <dirent.h>
#include <sched.h>

static int is_worker(const char *thread) {
  char path[512], name[16] = "";
  snprintf(path, sizeof path, "/proc/self/task/%s/comm", thread);
  FILE *file = fopen(path, "r");
  if (!file) return 0;
  int is_ours = fgets(name, sizeof name, file) && strcmp(name, "ferry\n") == 0;
  fclose(file);
  return is_ours;
}

static int count_workers(const cpu_set_t *given) {
  int count = 0;
  DIR *threads = opendir("/proc/self/task");
  if (!threads) abort();
  for (const struct dirent *entry; (entry = readdir(threads));) {
    if (!is_worker(entry->d_name)) continue;
    cpu_set_t mask;
    sched_getaffinity((pid_t)strtol(entry->d_name, NULL, 10), sizeof mask, &mask);
    CHECK(CPU_EQUAL(&mask, given));
    count++;
  }
  closedir(threads);
  return count;
}

static void copy_from_bound_thread(void) {
  cpu_set_t given, bound;
  sched_getaffinity(0, sizeof given, &given);
  static char data[32 << 20];
#pragma omp parallel for
  for (size_t i = 0; i < sizeof data; i += 4096) data[i] = 1;
  sched_getaffinity(0, sizeof bound, &bound);
  CHECK_EQUAL(CPU_COUNT(&bound), 1);
#pragma omp target enter data map(alloc : data)
  int before = count_workers(&given);
#pragma omp target update to(data)
  CHECK_EQUAL(count_workers(&given) - before, (CPU_COUNT(&given) < 8 ? CPU_COUNT(&given) : 8) - 1);
#pragma omp target
  data[0]++;
}

// A child inherits the mask of this thread, which by then has one processor.
int main(int argc, char **argv) {
  copy_from_bound_thread();
  char output[4096] = "";
  if (argc == 1) CHECK_EQUAL(run_case("on_one_processor", output, sizeof output), 0);
  fputs(output, stderr);
  return failed_checks != 0;
}
