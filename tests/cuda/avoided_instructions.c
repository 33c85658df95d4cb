// Kernels do without two instructions that go wrong on a GPU: a sum of packed integers, and a
// warp's barrier around a wait.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc -O2 %s -o program -Wl,--save-temps -Xoffload-linker --save-temps
// RUN: cat program*.s | FileCheck %s --implicit-check-not=s16x2 --implicit-check-not=bar.warp --implicit-check-not=vote.sync
//
// CHECK: .entry {{.*}}_main_l
// CHECK: atom{{.*}}cas
// A plain store would not keep a following barrier behind the release of the lock.
// CHECK: atom{{.*}}exch
typedef unsigned short Pair __attribute__((vector_size(4)));

int main(void) {
  static Pair pairs[256];
  int total = 0;
  double _Complex wide = 0;
#pragma omp target parallel for map(pairs, total, wide)
  for (int i = 0; i < 256; i++) {
    pairs[i] += (Pair){0, 55};
#pragma omp critical
    total += i;
#pragma omp atomic
    wide += i;
  }
}
