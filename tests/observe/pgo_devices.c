// The counts of a target's devices add up in one file.
// RUN: rm -rf %t.d && mkdir %t.d && %cc --pgo -O1 %s -o %t && env LLVM_PROFILE_FILE=%t.d/run %t
// RUN: llvm-profdata show --all-functions --counts %t.d/*-*.run \
// RUN:   | FileCheck %s --check-prefix=%if cpu %{CPU%} %else %{GRID%}
// CPU: Block counts: [1200, 120, 2]
// GRID: Block counts: [1200, 120, 2, 2]
int main(void) {
  int tenths = 0;
  for (int device = 0; device < 2; device++) {
#pragma omp target map(tenths) device(device)
    for (int i = 0; i < 100 + device * 1000; i++)
      if (i % 10 == 0) *(volatile int *)&tenths += 1;
  }
  return tenths != 120;
}
