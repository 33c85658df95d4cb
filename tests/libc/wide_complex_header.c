// glibc 2.41 declares a complex type of 128-bit numbers in every file that includes stdlib.h.
// REQUIRES: target-x86_64
// RUN: %cc -O1 %s -o %t && %run %t
#include "check.h"

typedef _Complex float WideComplex __attribute__((__mode__(__TC__)));

int main(void) {
  CHECK_EQUAL(sizeof(WideComplex), 32);
  return verdict();
}
