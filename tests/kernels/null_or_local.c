// A pointer that is either null, or into a team's or a thread's array, compares as such.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { N = 40 };

static int found_in_team(int wanted) {
  int is_right = 0;
#pragma omp target map(is_right)
  {
    int table[N], *found = NULL;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      if (i == wanted) found = &table[i];
    is_right = found == (wanted < 0 ? NULL : &table[wanted]);
  }
  return is_right;
}

static int found_in_thread(int wanted) {
  int value = 0;
#pragma omp target map(value)
  {
    int table[N], *found = NULL;
    for (int i = 0; i < N; i++) table[i] = 3 * i;
    for (int i = 0; i <= wanted; i++)
      if (table[i] == wanted) found = &table[i];
    int *volatile kept = found;
    value = kept ? *kept : -1;
  }
  return value;
}

int main(void) {
  CHECK(found_in_team(-1));
  CHECK(found_in_team(7));
  CHECK_EQUAL(found_in_thread(7), -1);
  CHECK_EQUAL(found_in_thread(9), 9);
  return verdict();
}
