// One source, compiled twice and exporting nothing, keeps both versions of its kernel.
// RUN: %cc -c -DVALUE=1 %s -o %t.1.o && %cc -DVALUE=20 -DHAS_MAIN -c %s -o %t.main.o
// RUN: %cc -c -DVALUE=300 %s -o %t.2.o && %cc %t.1.o %t.2.o %t.main.o -o %t && %run %t
//
// Saved temporary files do not change a kernel's name on one side only.
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -save-temps -DVALUE=321 -DHAS_MAIN %s -o %t.saved && %run %t.saved
#include "check.h"

#ifndef VALUE
#define VALUE 0
#endif

extern int total;

__attribute__((constructor)) static void add_value(void) {
  int value = 0;
#pragma omp target map(from : value)
  value = VALUE;
  total += value;
}

#ifdef HAS_MAIN
int total;

int main(void) {
  CHECK_EQUAL(total, 321);
  return verdict();
}
#endif
