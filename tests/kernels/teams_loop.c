// `target` with a separate `teams loop` inside, and `target teams loop` whose body has calls.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %cc -O0 -g %s -o %t.0 && %run %t.0
#include "check.h"

enum { N = 1000, WIDTH = 5 };

static void add_ten(int *row) {
#pragma omp loop bind(parallel)
  for (int j = 0; j < WIDTH; j++) row[j] += 10;
}

static void add_in_region(int *row) {
#pragma omp parallel for
  for (int j = 0; j < WIDTH; j++) row[j] += 100;
}

// The compiler does not see through the pointer.
static void (*volatile out_of_sight)(int *) = add_in_region;
#pragma omp declare target(out_of_sight)

static void with_calls(void) {
  int rows[N][WIDTH] = {0};
  long sum = 0;
#pragma omp target teams loop map(rows) reduction(+ : sum)
  for (int i = 0; i < N; i++) {
    add_ten(rows[i]);
    sum += i;
  }
#pragma omp target teams loop map(rows) collapse(2)
  for (long i = 0; i < N / 4; i++)
    for (int k = 0; k < 4; k++) add_ten(rows[4 * i + k]), out_of_sight(rows[4 * i + k]);
#pragma omp target teams loop map(rows)
  for (int i = 0; i < N; i++) add_in_region(rows[i]);
  for (int i = 0; i < N; i++) CHECK(rows[i][0] == 220 && rows[i][WIDTH - 1] == 220);
  CHECK_EQUAL(sum, N * (N - 1) / 2.);
}

int main(void) {
  with_calls();
  int once[N] = {0}, rows[N][WIDTH] = {0}, last = -1;
  long sum = 0, count = 0;
#pragma omp target map(once, last)
#pragma omp teams loop lastprivate(last)
  for (last = 0; last < N; last++) once[last]++;
#pragma omp target map(sum)
#pragma omp teams loop reduction(+ : sum) num_teams(3)
  for (int i = 0; i < N; i++) sum += i;
#pragma omp target map(rows)
#pragma omp teams loop
  for (int i = 0; i < N; i++) {
#pragma omp parallel for
    for (int j = 0; j < WIDTH; j++) rows[i][j]++;
  }
#pragma omp target map(rows, count)
#pragma omp teams loop reduction(+ : count)
  for (int i = 0; i < N; i++) {
    add_ten(rows[i]);
    count++;
  }
  for (int i = 0; i < N; i++) CHECK(once[i] == 1 && rows[i][0] == 11 && rows[i][WIDTH - 1] == 11);
  CHECK_EQUAL(count, N);
  CHECK_EQUAL(last, N);
  CHECK_EQUAL(sum, N * (N - 1) / 2.);
  return verdict();
}
