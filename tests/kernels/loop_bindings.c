// The loop construct with each binding and its data-sharing clauses, nested and orphaned. The
// variables' addresses escape, for which clang would give a private copy the original's place.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include "check.h"

enum { ROWS = 7, COLUMNS = 11, CELLS = ROWS * COLUMNS, FIRST = 100 };

__attribute__((noinline)) static int value_at(const int *address) { return *address; }

static int errors_in_thread(void) {
  int sum = FIRST, scratch = FIRST, i, j;
#pragma omp loop bind(thread) collapse(2) reduction(+ : sum) private(scratch) lastprivate(i, j)
  for (i = 0; i < ROWS; i++)
    for (j = 0; j < COLUMNS; j++) scratch = 1, sum += scratch;
  return (value_at(&sum) != FIRST + CELLS) + (value_at(&scratch) != FIRST) +
         (value_at(&i) != ROWS) + (value_at(&j) != COLUMNS);
}

static void add_in_region(int *sum) {
  int scratch = FIRST;
#pragma omp loop bind(parallel) collapse(2) reduction(+ : sum[0 : 1]) private(scratch)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++) scratch = 1, sum[0] += scratch;
  if (value_at(&scratch) != FIRST) *sum = -1;
}

static void count_in_league(int *visits) {
  int cell = FIRST;
#pragma omp loop bind(teams) collapse(2) private(cell)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++) cell = i * COLUMNS + j, visits[cell]++;
  if (value_at(&cell) != FIRST) visits[0] = -1;
}

static void in_parallel(void) {
  int errors = 0, orphaned = FIRST, nested = FIRST, row = 0;
#pragma omp target parallel num_threads(5) map(orphaned, nested, row) reduction(+ : errors)
  {
    errors += errors_in_thread();
    add_in_region(&orphaned);
#pragma omp loop reduction(+ : nested) lastprivate(row)
    for (row = 0; row < ROWS; row++) {
#pragma omp loop reduction(+ : nested) bind(thread)
      for (int j = 0; j < COLUMNS; j++) nested += value_at(&j) >= 0;
    }
  }
  CHECK_EQUAL(errors, 0);
  CHECK_EQUAL(orphaned, FIRST + CELLS);
  CHECK_EQUAL(nested, FIRST + CELLS);
  CHECK_EQUAL(row, ROWS);
}

static void in_teams(void) {
  int visits[CELLS] = {0}, sum = FIRST, errors = 0;
#pragma omp target teams num_teams(3)
  count_in_league(visits);
  for (int cell = 0; cell < CELLS; cell++) CHECK_EQUAL(visits[cell], 1);
#pragma omp target teams loop reduction(+ : sum, errors)
  for (int i = 0; i < ROWS; i++) {
    errors += errors_in_thread();
#pragma omp parallel loop reduction(+ : sum)
    for (int j = 0; j < COLUMNS; j++) sum += 1;
  }
  CHECK_EQUAL(errors, 0);
  CHECK_EQUAL(sum, FIRST + CELLS);
}

int main(void) {
  in_parallel();
  in_teams();
  return verdict();
}
