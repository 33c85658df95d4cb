// Device code is assembled as a whole program, unless the link has other parts. -fno-offload-lto
// makes none.
// DEFINE: %{assembles} = -Xoffload-linker -v 2>&1 | FileCheck %s --check-prefix
// RUN: %cc -O2 -fno-offload-lto %s -o %t %{assembles}=WHOLE
// RUN: %compiler --target=nvptx64-nvidia-cuda -march=sm_90 -O2 -DPART -c %s -o %t.cubin
// RUN: %cc -O2 %s -Xoffload-linker %t.cubin -o %t.mixed %{assembles}=PARTS
// RUN: ferry info %t.mixed | FileCheck %s --check-prefix=KERNEL
//
// Only a whole program loses the functions that no kernel calls.
// WHOLE-NOT: Function properties for uncalled
// WHOLE: Compiling entry function
// WHOLE-NOT: Function properties for uncalled
// PARTS: Function properties for uncalled
// KERNEL: the kernel in main
#ifdef PART
int another_part(void) { return 1; }
#else
__attribute__((used)) int uncalled(int value) { return value + 1; }
#pragma omp declare target(uncalled)

int main(void) {
  int value = 0;
#pragma omp target map(from : value)
  value = 1;
  return !value;
}
#endif
