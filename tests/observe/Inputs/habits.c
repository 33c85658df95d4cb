// Each argument names a habit that a profile should notice, or its cure.
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 15, STEPS = 20 };
static double table[N];

#line 100
static void resend(void) {
  double sum = 0;
  for (int step = 0; step < STEPS; step++) {
#pragma omp target map(to : table) map(tofrom : sum)
    sum += table[step];
  }
}

static void cured(void) {
#pragma omp target data map(to : table)
  resend();
}

#line 200
static void bounce(void) {
  for (int step = 0; step < STEPS; step++) {
#pragma omp target map(tofrom : table)
    table[0]++;
  }
}

#line 300
static void allocate(void) {
  for (int step = 0; step < STEPS; step++) {
#pragma omp target map(alloc : table)
    table[0] = 1;
  }
}

#line 400
static void fall_back(void) {
#pragma omp target device(99)
  {
  }
}

#line 500
static void crash(void) {
  resend();
#pragma omp target
  raise(SIGKILL);
}

#line 700
static void routines(void) {
  void *block = omp_target_alloc(sizeof table, 0);
  for (int step = 0; step < STEPS; step++)
    omp_target_memcpy(block, table, sizeof table, 0, 0, 0, omp_get_initial_device());
  omp_target_free(block, 0);
}

static void many(void) {
#pragma omp target data map(to : table)
#pragma omp parallel for num_threads(4)
  for (int step = 0; step < 100000; step++) {
#pragma omp target update to(table[0 : 1])
  }
}

static void with_child(void) {
  resend();
  if (!fork()) {
    bounce();
    exit(0);
  }
  wait(NULL);
}

static void odd_names(void);

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } habits[] = {{"resend", resend},     {"cured", cured},    {"bounce", bounce},
                {"allocate", allocate}, {"host", fall_back}, {"crash", crash},
                {"routines", routines}, {"many", many},      {"fork", with_child},
                {"names", odd_names}};
  for (int i = 1; i < argc; i++) {
    for (size_t k = 0; k < sizeof habits / sizeof *habits; k++)
      if (strcmp(argv[i], habits[k].name) == 0) habits[k].run();
    if (strcmp(argv[i], "fail") == 0) return 3;
  }
}

// clang 23 takes no escape of a byte here.
#if __clang_major__ < 23
#line 1 "a\"b\\c<script>\377</script><!--.c"
#else
#line 1 "a\"b\\c<script>?</script><!--.c"
#endif
static void odd_names(void) {
#pragma omp target update to(table[0 : sizeof "</script>'"])
#pragma omp target map(to : table[0 : sizeof "</script>'"])
  {
  }
}
