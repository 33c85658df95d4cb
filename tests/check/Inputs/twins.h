// Each case of a test has one mistake. With an argument the program runs the corrected twins
// instead, whose results must be right.
#pragma once

#include "check.h"

enum { N = 1000 };

static int fixed;
static volatile double sink;

// Uses a value, which only the twin has to get right.
#define EXPECT(got, want) (sink = (got), fixed ? CHECK_EQUAL(sink, want) : (void)0)

#define CASES(...)                                                                                 \
  int main(int argc, char **argv) {                                                                \
    static void (*volatile const cases[])(void) = {__VA_ARGS__};                                   \
    fixed = argc > 1;                                                                              \
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) cases[i]();                          \
    return verdict();                                                                              \
  }

typedef struct {
  char tag;
  double mass, speed[3];
} Particle;

typedef struct {
  int length;
  double *values;
} Vector;

#pragma omp declare mapper(deep : Vector v) map(v, v.values[0 : v.length])

static inline double *ones(int count) {
  double *values = (double *)malloc(count * sizeof *values);
  for (int i = 0; i < count; i++) values[i] = 1;
  return values;
}
