// Strided updates whose steps or offsets the compiler passes on only in part.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

static struct {
  int padding[3], row[12], table[4][6];
} box;
static int cube[5][6][7];

static int picks(int index, int lower, int count, int step) {
  return index >= lower && (index - lower) % step == 0 && (index - lower) / step < count;
}

// The device's copy is all ones, and the host's all zeros.
static void prepare(int *all, size_t size) {
  size_t count = size / sizeof *all;
  for (size_t i = 0; i < count; i++) all[i] = 1;
#pragma omp target enter data map(always, to : all[0 : count])
  memset(all, 0, size);
}

#define FOR_CUBE                                                                                   \
  for (int x = 0; x < 5; x++)                                                                      \
    for (int y = 0; y < 6; y++)                                                                    \
      for (int z = 0; z < 7; z++)

static void steps_in_any_dimension(void) {
  prepare(**cube, sizeof cube);
#pragma omp target update from(cube[1 : 2 : 3][2 : 2 : 2][1 : 3 : 2])
  FOR_CUBE CHECK_EQUAL(cube[x][y][z], picks(x, 1, 2, 3) && picks(y, 2, 2, 2) && picks(z, 1, 3, 2));
  prepare(**cube, sizeof cube);
#pragma omp target update from(cube[1 : 2 : 2])
  FOR_CUBE CHECK_EQUAL(cube[x][y][z], picks(x, 1, 2, 2));
  prepare(**cube, sizeof cube);
#pragma omp target update from(cube[2 : 2][3][0 : 2 : 6])
  FOR_CUBE CHECK_EQUAL(cube[x][y][z], picks(x, 2, 2, 1) && y == 3 && picks(z, 0, 2, 6));
}

static void members(void) {
  prepare(box.padding, sizeof box);
#pragma omp target update from(box.row[1 : 3 : 4])
  for (int i = 0; i < 12; i++) CHECK_EQUAL(box.row[i], picks(i, 1, 3, 4));
#if __clang_major__ >= 22
#pragma omp target update from(box.table[1 : 2 : 2][1 : 2 : 3])
  for (int i = 0; i < 24; i++)
    CHECK_EQUAL(box.table[i / 6][i % 6], picks(i / 6, 1, 2, 2) && picks(i % 6, 1, 2, 3));
#endif
  CHECK(!box.padding[0] && !box.padding[1] && !box.padding[2]);
}

static void conditional_bound_is_no_step(void) {
  int first = cube[0][0][0] + 1;
  prepare(box.padding, sizeof box);
#pragma omp target update from(box.row[(first ? 2 : 0) : 3])
  for (int i = 0; i < 12; i++) CHECK_EQUAL(box.row[i], picks(i, 2, 3, 1));
}

static void variable_outer_step(void) {
  int step = cube[0][0][0] + 2;
#pragma omp target update from(cube[1 : 2 : step][0 : 2][0 : 2])
}

#if __clang_major__ >= 22
static void two_members(void) {
#pragma omp target update from(box.row[1 : 3 : 4], box.padding)
}

static void leading_subscript(void) {
#pragma omp target update from(cube[1][2][0 : 3 : 2])
}
#else
static void variable_length(void) {
  int count = cube[0][0][0] + 2;
#pragma omp target update from(box.row[0 : count : 2])
}
#endif

int main(int argc, char **argv) {
  CHECK_WARNS(variable_outer_step, "'cube[1:2:step][0:2][0:2]'|wrong place|as a number");
#if __clang_major__ >= 22
  CHECK_ABORTS(two_members, "strided_forms.c:|'box.row[1:3:4]'|apart from");
  CHECK_WARNS(leading_subscript, "'cube[1][2][0:3:2]'|[i:1]");
#else
  CHECK_ABORTS(variable_length, "strided_forms.c:|'box.row[0:count:2]'|left out|clang 22");
#endif
  steps_in_any_dimension();
  members();
  conditional_bound_is_no_step();
  return verdict();
}
