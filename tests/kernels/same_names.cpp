// Two files' local functions have the same names, and each keeps its own kernel.
// RUN: %cxx %s %S/Inputs/local_kernels.cpp -o %t && %run %t
#define NUMBER 1
#include "Inputs/local_kernels.h"
#include "check.h"

int from_other_class();
int from_other_lambda();

int main() {
  CHECK_EQUAL(from_class(), 1);
  CHECK_EQUAL(from_lambda(), 1);
  CHECK_EQUAL(from_other_class(), 2);
  CHECK_EQUAL(from_other_lambda(), 2);
  return verdict();
}
