// References and members that are lastprivate or linear come back from a combined construct.
// RUN: %cxx -O2 -Wno-pass-failed %s -o %t && %run %t
// RUN: %if cpu %{ env OMP_TARGET_OFFLOAD=disabled %t on-host %}
// RUN: %if !sim64 %{ %cxx -O0 -g %s -o %t && %run %t %}
#include "check.h"

enum { N = 40 };

struct Writer {
  double *cursor;
  int last;

  void fill(int n) {
#pragma omp target simd linear(cursor) map(cursor[0 : n])
    for (int i = 0; i < n; i++) *cursor++ = i;
#pragma omp target teams distribute parallel for lastprivate(last)
    for (int i = 0; i < n; i++) last = i;
  }
};

static void fill(double *&cursor, int &last, int &kept, int n) {
#pragma omp target parallel for linear(cursor) map(cursor[0 : n]) depend(out : n)
  for (int i = 0; i < n; i++) *cursor++ = -i;
#pragma omp target teams distribute parallel for lastprivate(last)
  for (int i = 0; i < n; i++) last = 2 * i;
#pragma omp target teams distribute num_teams(1)
  for (int i = 0; i < n; i++) kept = i;
}

int main(int argc, char **argv) {
  double cells[2 * N];
  Writer writer = {cells, -1};
  writer.fill(N);
  CHECK(writer.cursor == cells + N && cells[N - 1] == N - 1);
  CHECK_EQUAL(writer.last, N - 1);
  int kept = -1;
  fill(writer.cursor, writer.last, kept, N);
  CHECK(writer.cursor == cells + 2 * N && cells[2 * N - 1] == 1 - N);
  CHECK_EQUAL(writer.last, 2 * N - 2);
  CHECK_EQUAL(kept, -1);
  return argc > 1 ? failed_checks != 0 : verdict();
}
