// The argument names the mistake. The tests know the lines.
#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { N = 64 };

static void beyond_section(int n) {
  int a[N] = {0}, b[N] = {0};
#pragma omp target teams distribute parallel for map(a[0 : n], b[0 : n])
  for (int i = 0; i <= n; i++) {
#line 100
    a[i] = b[i] + 1;
  }
}

static void beyond_local(int n) {
#pragma omp target parallel num_threads(8)
  {
    volatile int local[4];
#pragma omp barrier
#line 200
    local[n] = 1;
  }
}

static void after_free(void) {
  int *memory = omp_target_alloc(N * sizeof *memory, 0);
  omp_target_free(memory, 0);
#pragma omp target is_device_ptr(memory)
#line 300
  memory[1] = 1;
}

static void overflow(int value) {
  int *p = &value;
#pragma omp target data map(p[0 : value - 1])
#pragma omp target
#line 400
  *p += INT_MAX;
}

static void race_of_threads(void) {
  int sum = 0;
#pragma omp target parallel for map(sum) num_threads(2)
  for (int i = 0; i < N; i++) {
#line 500
    sum += i;
  }
}

static void race_in_loop(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for map(sum)
  for (int i = 0; i < N; i++) {
#line 600
    sum += i;
  }
}

static void race_of_teams(void) {
  int last = 0;
#pragma omp target teams num_teams(2) map(last)
#line 700
  last = omp_get_team_num();
}

static void on_host(int n) {
  int *volatile memory = malloc(n);
#line 800
  memory[n] = 1;
#pragma omp target
  n++;
  free(memory);
}

int main(int count, char **words) {
  if (strcmp(words[1], "section") == 0) beyond_section(count * 8);
  if (strcmp(words[1], "local") == 0) beyond_local(count * 2);
  if (strcmp(words[1], "freed") == 0) after_free();
  if (strcmp(words[1], "overflow") == 0) overflow(count);
  if (strcmp(words[1], "threads") == 0) race_of_threads();
  if (strcmp(words[1], "loop") == 0) race_in_loop();
  if (strcmp(words[1], "teams") == 0) race_of_teams();
  if (strcmp(words[1], "host") == 0) on_host(count);
  return 0;
}
