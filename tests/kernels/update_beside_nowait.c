// A strided update needs the name of its variable, which the runtime gets whatever else the source
// holds. For the second function clang 22 writes invalid debug information, which is repaired.
// RUN: %cc -O1 %s -o %t 2>&1 | count 0
// RUN: %run %t
// RUN: %cc -g -c %s -o %t.o 2>&1 | count 0
// RUN: llvm-dwarfdump --name=end_a_data_region_with_nowait %t.o | grep DW_TAG_subprogram
#include "check.h"

enum { SIDE = 8 };

static void update_every_other_row(void) {
  int cells[SIDE][SIDE] = {0};
#pragma omp target enter data map(to : cells)
#pragma omp target
  for (int i = 0; i < SIDE * SIDE; i++) cells[i / SIDE][i % SIDE] = 1;
#pragma omp target update from(cells[2 : 3 : 2][0 : 4 : 2])
  for (int i = 0; i < SIDE; i++) CHECK_EQUAL(cells[i][0], i == 2 || i == 4 || i == 6);
#pragma omp target exit data map(delete : cells)
}

static void end_a_data_region_with_nowait(int count) {
  int kept = 0, values[SIDE] = {0}, *first = values;
#pragma omp target data map(kept)
  {
#pragma omp target nowait map(first[ : count]) if (count)
    first[0] = count;
  }
#pragma omp taskwait
  CHECK_EQUAL(values[0], count);
}

int main(int argc, char **argv) {
  update_every_other_row();
  end_a_data_region_with_nowait(argc);
  return verdict();
}
