// A scan starts from the variable's own value, and is right for loops of any length.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %if host-threads %{ %cc -O0 -g %s -o %t && %run %t %}
#include "check.h"

enum { N = 37 };
static long sums[N];

typedef struct {
  short count, total;
} Pair;
#pragma omp declare reduction(add:Pair : omp_out.count += omp_in.count,                            \
                                  omp_out.total += omp_in.total)

static void check_sums(int n, int is_inclusive, long total) {
  for (int i = 0; i < n; i++)
    CHECK_EQUAL(sums[i], 5 + (i + is_inclusive) * (i + is_inclusive + 1) / 2);
  CHECK_EQUAL(total, 5 + n * (n + 1) / 2);
  memset(sums, 0, sizeof sums);
}

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define INCLUSIVE(n)                                                                               \
  x = 5, pair = (Pair){1, 2};                                                                      \
  PRAGMA(omp target map(sums, x, pair))                                                            \
  PRAGMA(omp parallel for num_threads(4) reduction(inscan, + : x) reduction(inscan, add : pair))   \
  for (int i = 0; i < (n); i++) {                                                                  \
    x += i + 1, pair.count++, pair.total += 3;                                                     \
    PRAGMA(omp scan inclusive(x, pair))                                                            \
    sums[i] = x;                                                                                   \
  }                                                                                                \
  check_sums(n, 1, x);                                                                             \
  CHECK(pair.count == 1 + (n) && pair.total == 2 + 3 * (n))
#define EXCLUSIVE(n, ...)                                                                          \
  x = 5;                                                                                           \
  PRAGMA(omp target map(sums, x))                                                                  \
  __VA_ARGS__ for (int i = 0; i < (n); i++) {                                                      \
    sums[i] = x;                                                                                   \
    PRAGMA(omp scan exclusive(x))                                                                  \
    x += i + 1;                                                                                    \
  }                                                                                                \
  check_sums(n, 0, x)
#define COMBINED PRAGMA(omp parallel for num_threads(3) reduction(inscan, + : x))
#define SEPARATE PRAGMA(omp parallel num_threads(3)) PRAGMA(omp for reduction(inscan, + : x))

int main(void) {
  long x;
  Pair pair;
  INCLUSIVE(N);
  INCLUSIVE(1);
  EXCLUSIVE(N, COMBINED);
  EXCLUSIVE(N, SEPARATE);
#if __clang_major__ >= 22 // 19 has no arrays of variable length on NVIDIA
  for (int n = 0; n < 5; n++) {
    EXCLUSIVE(n, COMBINED);
    EXCLUSIVE(n, SEPARATE);
  }
#endif
  return verdict();
}
