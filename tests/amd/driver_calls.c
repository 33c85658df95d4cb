// What the HSA library is asked to do for real code objects. The double checks each packet.
// RUN: %cc -O2 -fopenmp-extensions %s -o %t
// DEFINE: %{logged} = %with-hsa-double HSA_DOUBLE_LOG=1 HSA_DOUBLE_GPUS=2 OMP_TARGET_OFFLOAD=mandatory
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=ferry:
// RUN: %{logged} %t %{check} --check-prefixes=CHECK,PEERS,ROWS
// RUN: %{logged} HSA_DOUBLE_OLD=1 HSA_DOUBLE_PEERS=0 HSA_DOUBLE_COPY_ENGINES=0 %t \
// RUN:   %{check} --check-prefixes=CHECK,APART
//
// Version 5, and waves of 32.
// RUN: ferry cc --compiler=clang-19 --for=gfx1100 -O2 -fopenmp-extensions %s -o %t.19
// RUN: %{logged} HSA_DOUBLE_PROCESSOR=gfx1100 %t.19 %{check}
#include <omp.h>
#include <stdio.h>
#include <string.h>

#pragma omp declare target
int global = 5;
__attribute__((noinline)) static int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
#pragma omp end declare target

static void say(const char *text) { fprintf(stderr, "%s\n", text); }

static void launch(long n) {
  static double data[1000];
  // CHECK-LABEL: launches
  // CHECK: copy 8000 up
  // CHECK: dispatch {{.*}}_launch_{{.*}}: 448 x 1 x 1 in groups of 64 x 1 x 1, 96 shared, 0 private: 0 1000 device{{$}}
  // CHECK-NEXT: copy 8000 down
  say("launches");
#pragma omp target teams distribute parallel for num_teams(7) thread_limit(64)                     \
    ompx_dyn_cgroup_mem(96)
  for (long i = 0; i < n; i++) data[i] += 1;

  // CHECK: dispatch {{.*}} 16384 private
#pragma omp target
  global = fibonacci(global);

#if __clang_major__ > 19
  // PEERS: dispatch {{.*}}: 8 x 15 x 24 in groups of 4 x 5 x 6,
#pragma omp target teams ompx_bare num_teams(2, 3, 4) thread_limit(4, 5, 6)
  global = 1;
#endif
}

// The code object's own initial value comes back, since the double runs no kernel.
static void read_global(void) {
  global = 0;
#pragma omp target update from(global)
  // CHECK: global is 5
  fprintf(stderr, "global is %d\n", global);
}

static void copy_between_gpus(void) {
  char sent[100] = "by way of both GPUs", back[100] = "";
  int host = omp_get_initial_device();
  void *first = omp_target_alloc(sizeof sent, 0), *second = omp_target_alloc(sizeof sent, 1);
  omp_target_memcpy(first, sent, sizeof sent, 0, 0, 0, host);
  // PEERS: copy 100 across
  // APART: copy 100 by way of the host
  omp_target_memcpy(second, first, sizeof sent, 0, 0, 1, 0);
  omp_target_memcpy(back, second, sizeof sent, 0, 0, host, 1);
  // CHECK: by way of both GPUs
  say(back);

  // ROWS: copy 2 rows of 4
  // CHECK: {{^}}by wf bo{{$}}
  memset(back, 0, sizeof back);
  omp_target_memcpy_rect(back, second, 1, 2, (size_t[]){2, 4}, (size_t[]){0, 0}, (size_t[]){0, 0},
                         (size_t[]){2, 4}, (size_t[]){4, 8}, host, 1);
  say(back);
}

int main(void) {
  launch(1000);
  read_global();
  copy_between_gpus();
}
