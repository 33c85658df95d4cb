// Atomic accesses that no instruction can do: complex numbers, 128-bit integers and odd structs.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { COUNT = 300 };

typedef struct {
  unsigned char bytes[3];
} Odd;

typedef struct {
  long a, b, c;
} Large;

int main(void) {
  double _Complex z = 0, step = __builtin_complex(1.0, 2.0);
  float _Complex narrow = 0;
  __int128 sum = 0, most = -1, big = (__int128)1 << 63;
  Odd odd = {{0, 0, 0}};
  Large large = {0, 0, 0};
  long taken = 0, torn = 0;
#pragma omp target teams distribute parallel for num_teams(2)                                      \
    map(z, narrow, sum, most, odd, large, taken, torn)
  for (int i = 0; i < COUNT; i++) {
#pragma omp atomic
    z += step;
#pragma omp atomic
    narrow += (float _Complex)step;
#pragma omp atomic
    sum += big;
    __atomic_fetch_sub(&sum, 1, __ATOMIC_SEQ_CST);
    __atomic_fetch_xor(&most, (__int128)i << 100, __ATOMIC_RELAXED);
    Odd seen, next;
    __atomic_load(&odd, &seen, __ATOMIC_ACQUIRE);
    do next = (Odd){{seen.bytes[0] + 1, seen.bytes[1] + 2, seen.bytes[2] + 3}};
    while (!__atomic_compare_exchange(&odd, &seen, &next, 0, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
    Large mine = {i, -i, 2L * i};
    __atomic_exchange(&large, &mine, &mine, __ATOMIC_RELAXED);
    __atomic_fetch_add(&taken, mine.a, __ATOMIC_RELAXED);
    if (mine.b != -mine.a || mine.c != 2 * mine.a) __atomic_store_n(&torn, 1, __ATOMIC_RELEASE);
  }
  CHECK(z == COUNT * step && narrow == COUNT * step);
  CHECK(sum == COUNT * (big - 1));
  for (int i = 0; i < COUNT; i++) most ^= (__int128)i << 100;
  CHECK(most == -1);
  for (int i = 0; i < 3; i++) CHECK_EQUAL(odd.bytes[i], COUNT * (i + 1) % 256);
  CHECK_EQUAL(taken + large.a, COUNT * (COUNT - 1) / 2);
  CHECK_EQUAL(torn, 0);
  return verdict();
}
