// Arithmetic on 8 and 16 bits gives the host's values for every operand, in pairs too.
// RUN: %cc -O1 %s -o %t && %run %t
// RUN: %cc -O3 %s -o %t && %run %t
#include "check.h"

enum { OPERANDS = 1 << 16, RESULTS = 12 };

typedef unsigned short Pair __attribute__((vector_size(4)));

static void compute(short x, short y, int *results) {
  short negated = (short)-x, magnitude = x < 0 ? negated : x, least = x < y ? x : y;
  Pair pair = (Pair){y, x} + (Pair){0, 55}, other = (Pair){least, y} + (Pair){0, 55};
  int saturated = 0 - x > 32767 ? 32767 : 0 - x;
  results[0] = negated;
  results[1] = negated > 0;
  results[2] = magnitude;
  results[3] = (unsigned short)magnitude / 3;
  results[4] = negated >> 3;
  results[5] = least < negated ? least : negated;
  results[6] = pair[0] - pair[1];
  results[7] = other[0] - other[1];
  results[8] = (short)saturated;
  results[9] = (signed char)-x * 3;
  results[10] = (int)(float)negated;
  results[11] = negated * y;
}

int main(void) {
  static int results[OPERANDS][RESULTS];
#pragma omp target teams distribute parallel for map(from : results)
  for (int i = 0; i < OPERANDS; i++) compute((short)i, (short)(i * 40503u + 7), results[i]);

  int wrong[RESULTS] = {0};
  for (int i = 0; i < OPERANDS; i++) {
    int expected[RESULTS];
    compute((short)i, (short)(i * 40503u + 7), expected);
    for (int k = 0; k < RESULTS; k++) wrong[k] += results[i][k] != expected[k];
  }
  for (int k = 0; k < RESULTS; k++) CHECK_EQUAL(wrong[k] ? k : -1, -1);
  return verdict();
}
