// Reductions of values whose size or alignment is no multiple of four bytes.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include "check.h"

enum { N = 3000, LETTERS = 11 };

static void beside_wide_values(void) {
  unsigned short shorts[40] = {0};
  __int128 wide = 5;
#pragma omp target teams distribute reduction(+ : shorts[11 : 7]) reduction(+ : wide)
  for (int i = 0; i < 14; i++) shorts[11 + i % 7]++, wide += (__int128)1 << 70;
  CHECK(shorts[11] == 2 && shorts[17] == 2 && wide == ((__int128)14 << 70) + 5);
}

static void byte_before_pair(void) {
  char count = 0;
  _Complex double sum = 0;
#pragma omp target teams distribute num_teams(3) reduction(+ : count, sum)
  for (int i = 0; i < 100; i++) count++, sum += __builtin_complex(1.0, 2.0);
  CHECK(count == 100 && sum == __builtin_complex(100.0, 200.0));
}

int main(void) {
  short counts[3] = {0};
  unsigned char brightest[3] = {0}, letters[LETTERS] = {0};
  long total = 0;
#pragma omp target teams distribute parallel for reduction(+ : counts) map(counts)
  for (int i = 0; i < N; i++) counts[i % 3]++;
#pragma omp target teams distribute parallel for reduction(max : brightest) reduction(+ : total)   \
    reduction(| : letters) num_teams(5) thread_limit(45)
  for (int i = 0; i < N; i++) {
    if (i / 12 > brightest[i % 3]) brightest[i % 3] = (unsigned char)(i / 12);
    letters[i % LETTERS] |= 1 << i % LETTERS % 8;
    total++;
  }
  for (int k = 0; k < 3; k++) CHECK(counts[k] == N / 3 && brightest[k] == 249);
  for (int k = 0; k < LETTERS; k++) CHECK_EQUAL(letters[k], 1 << k % 8);
  CHECK_EQUAL(total, N);
  beside_wide_values();
  byte_before_pair();
  return verdict();
}
