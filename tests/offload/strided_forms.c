// Strided updates whose steps or offsets the compiler passes on only in part.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %if !clang-23 %{ not %cc -c -DSTEP_IS_DROPPED %s -o %t.o 2>&1 | FileCheck %s %}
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
#pragma omp target update from(box.table[1 : 2 : 2][1 : 2 : 3])
  for (int i = 0; i < 24; i++)
    CHECK_EQUAL(box.table[i / 6][i % 6], picks(i / 6, 1, 2, 2) && picks(i % 6, 1, 2, 3));
  CHECK(!box.padding[0] && !box.padding[1] && !box.padding[2]);
}

static void conditional_bound_is_no_step(void) {
  int first = cube[0][0][0] + 1;
  prepare(box.padding, sizeof box);
#pragma omp target update from(box.row[(first ? 2 : 0) : 3])
  for (int i = 0; i < 12; i++) CHECK_EQUAL(box.row[i], picks(i, 2, 3, 1));
}

static void variable_bounds(int two) {
  prepare(**cube, sizeof cube);
#pragma omp target update from(cube[1 : 2 : two][0 : 2][0 : 2])
  FOR_CUBE CHECK_EQUAL(cube[x][y][z], picks(x, 1, 2, 2) && y < 2 && z < 2);
  prepare(box.padding, sizeof box);
#pragma omp target update from(box.row[1 : two : 3])
  for (int i = 0; i < 12; i++) CHECK_EQUAL(box.row[i], picks(i, 1, 2, 3));
}

static void several_items(void) {
  prepare(box.padding, sizeof box);
#pragma omp target update from(box.padding[1 : 1], box.row[1 : 3 : 4], box.table[1 : 2][2 : 2])
  for (int i = 0; i < 3; i++) CHECK_EQUAL(box.padding[i], i == 1);
  for (int i = 0; i < 12; i++) CHECK_EQUAL(box.row[i], picks(i, 1, 3, 4));
  for (int i = 0; i < 24; i++)
    CHECK_EQUAL(box.table[i / 6][i % 6], picks(i / 6, 1, 2, 1) && picks(i % 6, 2, 2, 1));
}

static void subscripts_and_whole_rows(int two) {
  prepare(**cube, sizeof cube);
#pragma omp target update from(cube[1][two][0 : 3 : 2])
  FOR_CUBE CHECK_EQUAL(cube[x][y][z], x == 1 && y == 2 && picks(z, 0, 3, 2));
  prepare(**cube, sizeof cube);
#pragma omp target update from(cube[0 : 2 : 3][0 : 6][0 : 7])
  FOR_CUBE CHECK_EQUAL(cube[x][y][z], picks(x, 0, 2, 3));
}

// clang-format off
static void length_is_left_out(int two) {
  prepare(**cube, sizeof cube);
#pragma omp target update from(cube[0:2][1: :two][1: :4])
  FOR_CUBE CHECK_EQUAL(cube[x][y][z], x < 2 && picks(y, 1, 3, 2) && picks(z, 1, 2, 4));
}
// clang-format on

static void start_update(int plane, int count) {
#pragma omp target update from(cube[plane : 1][1 : count][0 : 2 : 3]) nowait depend(inout : cube)
}

static void outlives_its_frame(void) {
  prepare(**cube, sizeof cube);
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int plane = 0; plane < 5; plane++) start_update(plane, plane + 1);
  FOR_CUBE CHECK_EQUAL(cube[x][y][z], picks(y, 1, x + 1, 1) && picks(z, 0, 2, 3));
}

#if defined STEP_IS_DROPPED || __clang_major__ >= 23
void variable_step(int *cells, int step) {
// CHECK: ferry: error: {{.*}}strided_forms.c:[[@LINE+1]]: clang drops the step of 'cells[0:3:step]'{{.*}} as a number
#pragma omp target update from(cells[0 : 3 : step])
}
#endif

int main(int argc, char **argv) {
  steps_in_any_dimension();
  members();
  conditional_bound_is_no_step();
  variable_bounds(argc + 1);
  several_items();
#if __clang_major__ >= 23
  int cells[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
#pragma omp target data map(to : cells)
  {
    for (int i = 0; i < 9; i++) cells[i] = 0;
    variable_step(cells, argc + 2);
  }
  for (int i = 0; i < 9; i++) CHECK_EQUAL(cells[i], i % 3 == 0);
#endif
  subscripts_and_whole_rows(argc + 1);
  length_is_left_out(argc + 1);
  outlives_its_frame();
  return verdict();
}
