// All that a plain reduction keeps of the runtime is its arithmetic and its barriers.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc -O3 %s -o program -Wl,--save-temps -Xoffload-linker --save-temps
// RUN: cat program*.s | FileCheck %s
//
// CHECK-LABEL: .entry {{.*}}_main_l
// CHECK-NOT: {{\.local|call|thread_contexts|barrier\.sync}}
// CHECK: ret;
int main(int argc, char **argv) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < argc; i++) sum += i;
  return sum > 0;
}
