// A section of which only a part is mapped is not present.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

static int cells[16];

static void map_a_part(void) {
  cells[0] = 1;
#pragma omp target enter data map(alloc : cells[0 : 2])
#pragma omp target map(alloc : cells[0 : 2])
  cells[0] = 2;
}

static void nothing_moves(void) {
#pragma omp target data map(tofrom : cells)
  {
#pragma omp target exit data map(delete : cells)
    map_a_part();
  }
#pragma omp target update from(cells)
  CHECK(cells[0] == 1 && is_present(cells));
#pragma omp target exit data map(from : cells[0 : 2])
  CHECK(cells[0] == 2 && !is_present(cells));
}

static void required_at_exit(void) {
  map_a_part();
#pragma omp target exit data map(present, from : cells)
}

static void members_leave_together(void) {
  struct {
    int first, between, last;
  } record = {1, 2, 3};
#pragma omp target enter data map(to : record.first)
#pragma omp target enter data map(to : record.last)
  record.first = record.last = 0;
#pragma omp target exit data map(from : record.first, record.last)
  CHECK(record.first == 1 && record.last == 3);
  CHECK(!is_present(&record.first) && !is_present(&record.last));
}

int main(int argc, char **argv) {
  CHECK_ABORTS(required_at_exit, "'cells'|present modifier");
  nothing_moves();
  members_leave_together();
  return verdict();
}
