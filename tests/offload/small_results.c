// Results of every small size and alignment come back whole, and touch nothing beside them.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { MARGIN = 16, LARGEST = (16 << 10) + 1, UNTOUCHED = 255 };
static unsigned char bytes[LARGEST + 2 * MARGIN];

static unsigned char value(int index, int size) { return (unsigned char)((index + size) % 251); }

static int wrong_bytes(int first, int size) {
  memset(bytes, UNTOUCHED, sizeof bytes);
#pragma omp target teams distribute parallel for map(always, from : bytes[first : size])
  for (int i = first; i < first + size; i++) bytes[i] = value(i, size);
  int wrong = 0;
  for (int i = 0; i < (int)sizeof bytes; i++)
    wrong += bytes[i] != (i >= first && i < first + size ? value(i, size) : UNTOUCHED);
  return wrong;
}

static void try_sizes(void) {
  const int sizes[] = {1, 7, 8, 255, 256, 257, 1000, LARGEST - 2, LARGEST - 1, LARGEST};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
    for (int first = MARGIN; first < MARGIN + 3; first++)
      CHECK_EQUAL(wrong_bytes(first, sizes[i]), 0);
}

int main(void) {
  try_sizes();
#pragma omp target data map(alloc : bytes)
  try_sizes();
  return verdict();
}
