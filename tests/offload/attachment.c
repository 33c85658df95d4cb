// A mapped pointer leads to the device's copy there, and to the host's here, whatever is copied.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

typedef struct {
  int count, *values, tag;
} List;

static int *global_values;

static void survives_copies_both_ways(void) {
  int store[4] = {1, 2, 3, 4};
  List list = {4, store, 0};
#pragma omp target enter data map(to : list, list.values[0 : 4])
  list.tag = 5;
#pragma omp target update to(list)
#pragma omp target
  list.tag += list.values[3]++;
#pragma omp target update from(list)
  CHECK(list.values == store);
  CHECK_EQUAL(list.tag, 9);
  CHECK_EQUAL(store[3], 4);
#pragma omp target exit data map(from : list, list.values[0 : 4])
  CHECK(list.values == store);
  CHECK_EQUAL(store[3], 5);
  CHECK(!is_present(&list) && !is_present(store));
}

static void is_made_in_structs_mapped_earlier(void) {
  enum { LISTS = 50 };
  int store[LISTS][2] = {{0}};
  List lists[LISTS];
  for (int i = 0; i < LISTS; i++) lists[i] = (List){2, store[i], i};
#pragma omp target enter data map(to : lists)
  for (int i = 0; i < LISTS; i++) {
#pragma omp target enter data map(to : lists[i].values[1 : 1])
  }
#pragma omp target
  for (int i = 0; i < LISTS; i++) lists[i].values[1] = lists[i].tag;
  CHECK_EQUAL(store[LISTS - 1][1], 0);
  for (int i = 0; i < LISTS; i++) {
#pragma omp target exit data map(from : lists[i].values[1 : 1])
    CHECK_EQUAL(store[i][1], i);
  }
#pragma omp target exit data map(from : lists)
  for (int i = 0; i < LISTS; i++) CHECK(lists[i].values == store[i]);
}

static void works_for_a_global_pointer(void) {
  int store[4] = {0};
  global_values = store;
#pragma omp target map(tofrom : global_values[1 : 2])
  global_values[2] = 2;
  CHECK_EQUAL(store[2], 2);
  CHECK(global_values == store && !is_present(&global_values));
}

int main(void) {
  survives_copies_both_ways();
  is_made_in_structs_mapped_earlier();
  works_for_a_global_pointer();
  return verdict();
}
