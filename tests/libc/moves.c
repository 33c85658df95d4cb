// memmove moves between any two kinds of memory. Only a GPU's code generator tells them apart.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { COUNT = 64 };

typedef struct {
  int *values;
} Holder;

static void shift(int *values, size_t size) {
  Holder holder = {values};
#pragma omp target teams num_teams(1) map(values[0 : COUNT])                                       \
    map(to : holder, holder.values[0 : COUNT])
  {
    int of_team[COUNT];
    memmove(values, holder.values + 1, size);
    memmove(of_team, holder.values + 1, size);
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
      int own[COUNT];
      memmove(own, of_team + 1, size);
      memmove(own, own + 1, size);
      memmove(holder.values, own + 1, size);
    }
  }
}

int main(int argc, char **argv) {
  int values[COUNT];
  for (int i = 0; i < COUNT; i++) values[i] = i;
  shift(values, (size_t)argc * 40 * sizeof(int));
  for (int i = 0; i < 32; i++) CHECK_EQUAL(values[i], i + 5);
  return verdict();
}
