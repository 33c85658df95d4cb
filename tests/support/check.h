// For test programs that check themselves, so that they also run where there is no FileCheck.
#pragma once

#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int failed_checks;

static inline void check_at(const char *file, int line, const char *what, double got, double want) {
  if (got == want) return;
  if (__atomic_fetch_add(&failed_checks, 1, __ATOMIC_RELAXED) < 20)
    fprintf(stderr, "%s:%d: %s is %.17g, not %.17g\n", file, line, what, got, want);
}

#define CHECK_EQUAL(got, want) check_at(__FILE__, __LINE__, #got, (double)(got), (double)(want))
#define CHECK(condition) check_at(__FILE__, __LINE__, #condition, !!(condition), 1)

// The exit status for main. A test that fell back to the host has shown nothing.
static inline int verdict(void) {
  int ran_on_host = 1;
#pragma omp target map(from : ran_on_host)
  ran_on_host = omp_is_initial_device();
  CHECK_EQUAL(ran_on_host, 0);
  return failed_checks != 0;
}

static inline int is_present(const void *host) {
  return omp_target_is_present(host, omp_get_default_device());
}

static inline long resident_bytes(void) {
  long pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  if (!file || fscanf(file, "%*d %ld", &pages) != 1) abort();
  fclose(file);
  return pages * sysconf(_SC_PAGESIZE);
}

// Runs this program again with `name` as its argument, and returns its wait status.
static inline int run_case(const char *name, char *output, size_t room) {
  int ends[2], status = 0;
  char program[4096] = "";
  if (pipe(ends) != 0 || readlink("/proc/self/exe", program, sizeof program - 1) < 0) abort();
  pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    const char *emulator = getenv("TEST_EMULATOR");
    if (emulator) execlp(emulator, emulator, program, name, (char *)NULL);
    execl(program, program, name, (char *)NULL);
    _exit(127);
  }
  close(ends[1]);
  size_t length = 0;
  for (ssize_t got; (got = read(ends[0], output + length, room - 1 - length)) > 0;) length += got;
  output[length] = '\0';
  close(ends[0]);
  waitpid(child, &status, 0);
  return status;
}

// The case must end as said, and print exactly one message, with each of `phrases` (between '|').
static inline void check_case(const char *name, int aborts, const char *phrases) {
  static char output[1 << 16];
  int status = run_case(name, output, sizeof output);
  const char *message = strstr(output, "ferry: ");
  int is_right = (aborts ? WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT : status == 0) &&
                 message && !strstr(message + 1, "ferry: ");
  for (const char *phrase = phrases; is_right && *phrase;) {
    char wanted[256];
    size_t length = strcspn(phrase, "|");
    snprintf(wanted, sizeof wanted, "%.*s", (int)length, phrase);
    is_right = strstr(message, wanted) != NULL;
    phrase += length + (phrase[length] != '\0');
  }
  if (is_right) return;
  failed_checks++;
  fprintf(stderr, "case %s: wanted '%s', got wait status %d and:\n%s", name, phrases, status,
          output);
}

// In main(argc, argv): `function` runs in a process of its own.
#define CASE_(function, aborts, phrases)                                                           \
  do {                                                                                             \
    if (argc == 1)                                                                                 \
      check_case(#function, aborts, phrases);                                                      \
    else if (strcmp(argv[1], #function) == 0)                                                      \
      return function(), failed_checks != 0;                                                       \
  } while (0)
#define CHECK_ABORTS(function, phrases) CASE_(function, 1, phrases)
#define CHECK_WARNS(function, phrases) CASE_(function, 0, phrases)
