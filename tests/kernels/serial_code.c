// A team's serial code acts as if one thread ran it, and its regions get every thread.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include "check.h"

enum { TEAMS = 3, THREADS = 64, ROWS = 20 };

#pragma omp declare target
static void count_threads(int *count) {
#pragma omp parallel num_threads(THREADS)
#pragma omp atomic
  ++*count;
}

static int count_in_recursion(int depth) {
  int count = depth ? count_in_recursion(depth - 1) : 0;
  count_threads(&count);
  return count;
}

typedef struct {
  int cells[THREADS];
} Row;

static Row plus_ones(Row row, int times) {
  Row result = times > 1 ? plus_ones(row, times - 1) : (Row){0};
#pragma omp parallel for
  for (int i = 0; i < THREADS; i++) result.cells[i] += row.cells[i] + 1;
  return result;
}

static void (*volatile counter)(int *) = count_threads;
#pragma omp end declare target

static void whole_teams(int depth) {
  int by_name = 0, by_recursion = 0, by_pointer = 0;
#pragma omp target teams num_teams(1) thread_limit(THREADS) map(by_name)
  count_threads(&by_name);
#pragma omp target teams num_teams(1) thread_limit(THREADS) map(by_recursion, by_pointer)
  {
    int own = 0;
    counter(&own);
    by_pointer = own;
    by_recursion = count_in_recursion(depth);
  }
  Row row = {.cells[THREADS - 1] = 10};
#pragma omp target map(row)
  row = plus_ones(row, depth);
  CHECK(row.cells[0] == depth && row.cells[THREADS - 1] == 11 * depth);
  CHECK_EQUAL(by_name, THREADS);
  CHECK_EQUAL(by_pointer, THREADS);
  CHECK_EQUAL(by_recursion, (depth + 1) * THREADS);
}

// Each effect happens once, and every thread gets its result.
static void queue_of_rows(void) {
  int next = 0, visits[ROWS] = {0}, cells[ROWS][THREADS] = {0};
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(next, visits, cells)
  for (;;) {
    int row;
#pragma omp atomic capture
    row = next++;
    if (row >= ROWS) break;
    for (int k = 0; k < row; k++) visits[row]++;
    int before = visits[row];
#pragma omp parallel for
    for (int i = 0; i < THREADS; i++) {
      cells[row][i] += before + 1;
      if (i == THREADS - 1) visits[row] = -1;
    }
    cells[row][0] += visits[row];
  }
  CHECK_EQUAL(next, ROWS + TEAMS);
  for (int row = 0; row < ROWS; row++) CHECK(cells[row][0] == row && cells[row][1] == row + 1);
}

__attribute__((noinline)) static int sum_of_announcements(int *restrict word, int rounds) {
  int sum = 0;
  for (int round = 1; round <= rounds; round++) {
    if (omp_get_thread_num() == 0) *word = round;
#pragma omp barrier
    sum += *word;
#pragma omp barrier
  }
  return sum;
}

static void restrict_across_barriers(int rounds) {
  int word = 0, wrong = 0;
#pragma omp target parallel num_threads(THREADS) map(word) reduction(+ : wrong)
  wrong += sum_of_announcements(&word, rounds) != rounds * (rounds + 1) / 2;
  CHECK_EQUAL(wrong, 0);
}

int main(int argc, char **argv) {
  whole_teams(2 + argc);
  queue_of_rows();
  restrict_across_barriers(9 + argc);
  return verdict();
}
