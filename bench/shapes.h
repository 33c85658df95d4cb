// The sizes and the clock of shapes.c and its twin. Each defines SETTLE, which waits for the
// device.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
  CHAIN_LENGTH = 1 << 16,
  CHAIN_STEPS = 2000,
  ROW_ELEMENTS = 1 << 23,
  TILES = 1 << 16,
  TILE = 256,
  EDGE = 386,
  CUBE = EDGE * EDGE * EDGE,
  SUM_LENGTH = 1 << 22,
  TRIALS = 3,
};

static inline double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Prints the lowest of the trials' means, in microseconds.
#define TIME(name, rounds, ...)                                                                    \
  do {                                                                                             \
    double best = 1e9;                                                                             \
    for (int trial = 0; trial < TRIALS; trial++) {                                                 \
      double start = seconds();                                                                    \
      for (int round = 0; round < (rounds); round++) {                                             \
        __VA_ARGS__;                                                                               \
      }                                                                                            \
      SETTLE;                                                                                      \
      double mean = (seconds() - start) / (rounds);                                                \
      if (mean < best) best = mean;                                                                \
    }                                                                                              \
    printf("%s %.2f\n", name, best * 1e6);                                                         \
  } while (0)

#define CHECK(name, condition)                                                                     \
  do {                                                                                             \
    if (!(condition)) printf("%s WRONG\n", name), exit(1);                                         \
  } while (0)

#define STENCIL(x, at, n)                                                                          \
  ((x)[(at) - 1] + (x)[(at) + 1] + (x)[(at) - (n)] + (x)[(at) + (n)] + (x)[(at) - (n) * (n)] +     \
   (x)[(at) + (n) * (n)] - (x)[at])
