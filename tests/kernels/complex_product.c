// A product of complex numbers as a reduction. For AMD, clang 22 puts a temporary of the function
// that combines two of them in another function.
// RUN: %cc -O0 %s -o %t && %run %t
#include "check.h"

int main(void) {
  double _Complex wide = 1;
  float _Complex narrow = 1;
#pragma omp target teams distribute parallel for reduction(* : wide, narrow) num_teams(2)
  for (int i = 0; i < 10; i++) {
    wide *= __builtin_complex(1.0, 1.0);
    narrow *= __builtin_complex(1.0f, -1.0f);
  }
  CHECK(wide == __builtin_complex(0.0, 32.0));
  CHECK(narrow == __builtin_complex(0.0f, -32.0f));
  return verdict();
}
