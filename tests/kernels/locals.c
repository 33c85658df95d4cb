// Each call of each thread has its own locals, however large, with no setting of the heap.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include "check.h"

#pragma omp declare target
typedef struct Node {
  long value;
  const struct Node *up;
} Node;

static long sum_of_chain(int n, const Node *up) {
  Node node = {n, up};
  if (n) return sum_of_chain(n - 1, &node);
  long sum = 0;
  for (const Node *at = &node; at && sum < 1000; at = at->up) sum += at->value;
  return sum;
}

static void fibonacci(int n, long *result) {
  long a = n, b = 0;
  if (n > 1) fibonacci(n - 1, &a), fibonacci(n - 2, &b);
  *result = a + b;
}

static void fill(double *row, int length, int first) {
  for (int k = 0; k < length; k++) row[k] = first + k;
}
static void (*volatile filler)(double *, int, int) = fill;

#define SUM_OF_ROW(name, length)                                                                   \
  static double name(int first) {                                                                  \
    double row[length];                                                                            \
    filler(row, length, first);                                                                    \
    return row[0] + row[(length) - 1] - ((length) - 1);                                            \
  }
SUM_OF_ROW(in_small_row, 32)
SUM_OF_ROW(in_row_beyond_any_stack, 80000)

static double in_deep_rows(int depth) {
  double row[300];
  filler(row, 300, depth);
  return (depth ? in_deep_rows(depth - 1) : 0) + row[0];
}
#pragma omp end declare target

static void recursion(int n) {
  long chain = 0, number = 0, each[8];
  double deep = 0;
#pragma omp target map(chain, number, deep)
  {
    chain = sum_of_chain(n, NULL);
    fibonacci(n, &number);
    deep = in_deep_rows(n);
  }
#pragma omp target teams distribute parallel for map(from : each)
  for (int i = 0; i < 8; i++) each[i] = sum_of_chain(n, NULL);
  CHECK_EQUAL(chain, 55);
  CHECK_EQUAL(number, 55);
  CHECK_EQUAL(deep, 55);
  CHECK_EQUAL(each[7], 55);
}

static void on_a_default_grid(void) {
  enum { MANY = 7 * 40000, FEW = 7 * 4 };
  double small = 0, large = 0;
#pragma omp target teams distribute parallel for reduction(+ : small)
  for (int i = 0; i < MANY; i++) small += in_small_row(i % 7);
#pragma omp target teams distribute parallel for reduction(+ : large)
  for (int i = 0; i < FEW; i++) large += in_row_beyond_any_stack(i % 7);
  CHECK_EQUAL(small, 6. * MANY);
  CHECK_EQUAL(large, 6. * FEW);
}

__attribute__((noinline)) static void read_through(const int *from, int *to) { *to = *from; }

// The address of each is taken, and the loop's copies are still apart from them.
static void beside_simd_copies(void) {
  int sum = 0, kept = 0;
#pragma omp target map(sum, kept)
  {
    int total = 100, scratch = 100;
#pragma omp simd reduction(+ : total) private(scratch)
    for (int i = 0; i < 3; i++) scratch = i, total += scratch;
    read_through(&total, &sum);
    read_through(&scratch, &kept);
  }
  CHECK(sum == 103 && kept == 100);
}

static void of_variable_length(int length) {
  int wrong = 0;
#pragma omp target teams num_teams(2) reduction(+ : wrong)
  {
    int *rows[3];
    for (int k = 0; k < 3; k++) rows[k] = __builtin_alloca(length * sizeof(int));
#pragma omp parallel for
    for (int i = 0; i < 3 * length; i++) rows[i / length][i % length] = i;
    for (int k = 0; k < 3; k++) wrong += rows[k][length - 1] != (k + 1) * length - 1;
  }
  CHECK_EQUAL(wrong, 0);
}

// Neither fits in shared memory beside the other.
static void of_a_team(void) {
  enum { TEAMS = 40, SMALLER = 5000, LARGER = 30000 };
  long wrong = 0;
#pragma omp target teams distribute reduction(+ : wrong)
  for (int team = 0; team < TEAMS; team++) {
    double smaller[SMALLER], larger[LARGER];
#pragma omp parallel for
    for (int i = 0; i < LARGER; i++) larger[i] = team + i;
#pragma omp parallel for
    for (int i = 0; i < SMALLER; i++) smaller[i] = larger[LARGER - 1 - i];
    wrong += smaller[SMALLER - 1] != team + LARGER - SMALLER;
  }
  CHECK_EQUAL(wrong, 0);
}

int main(int argc, char **argv) {
  recursion(9 + argc);
  on_a_default_grid();
  beside_simd_copies();
  of_variable_length(50 * argc);
  of_a_team();
  return verdict();
}
