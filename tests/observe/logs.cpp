// Each bit of LIBOMPTARGET_INFO gives its own lines and no others.
// RUN: %cxx %s -o %t
// DEFINE: %{only} = FileCheck %s --implicit-check-not=ferry: --check-prefix
// RUN: %t 2>&1 | count 0
// RUN: env LIBOMPTARGET_INFO=1 %t 2>&1 | %{only}=ARGUMENTS
// RUN: env LIBOMPTARGET_INFO=2 %t 2>&1 | %{only}=PRESENT
// RUN: env LIBOMPTARGET_INFO=4 %t 2>&1 | %{only}=TABLE
// RUN: env LIBOMPTARGET_INFO=8 %t 2>&1 | %{only}=MAPPINGS
// RUN: env LIBOMPTARGET_INFO=0x10 %t 2>&1 | %{only}=LAUNCHES
// RUN: env LIBOMPTARGET_INFO=0x20 %t 2>&1 | %{only}=COPIES
// RUN: env LIBOMPTARGET_INFO=0x40 %t 2>&1 | %{only}=ABSENT
// RUN: env LIBOMPTARGET_DEBUG=2 %t 2>&1 | FileCheck %s --check-prefix=DEBUG
// RUN: %t calls 2>&1 | %{only}=CALLS
//
// Lines from many threads stay whole.
// DEFINE: %{whole} = ^ferry: [^:]*: [a-z]* .own. ([^:]*) at [^:]*:[0-9]*$
// RUN: env LIBOMPTARGET_INFO=0x20 %t many threads 2>&1 | grep -c "%{whole}" | grep -x 800
#include <omp.h>

extern "C" void __tgt_set_info_flag(unsigned bits);

static int data[4], elsewhere;
int global = 1;
#pragma omp declare target(global)

template <typename T> static void fill(T value) {
#pragma omp target map(from : data)
  data[0] = value + global;
}

static void use_calls() {
  __tgt_set_info_flag(0x28);
  void *block = omp_target_alloc(sizeof data, 0);
  omp_target_memcpy(block, data, sizeof data, 0, 0, 0, omp_get_initial_device());
  __tgt_set_info_flag(0);
  omp_target_free(block, 0);
  ompx_dump_mapping_tables();
}
// CALLS: ferry: device 0: omp_target_alloc of 16 bytes at device 0 [[BLOCK:0x.*]]
// CALLS: ferry: device 0: omp_target_memcpy of 16 bytes from host 0x{{.*}} to device 0 [[BLOCK]]
// CALLS: ferry: device 0: the table holds 1 mapping
// CALLS: ferry: device 0: 'global' (4 bytes, {{.*}}) for good
// CALLS-COUNT-3: ferry: device {{[1-3]}}: the table holds 0 mappings

static void use_threads() {
#pragma omp parallel for num_threads(8)
  for (int i = 0; i < 400; i++) {
    int own = i;
#pragma omp target data map(tofrom : own)
    {
    }
  }
}

int main(int argc, char **) {
  if (argc > 1) return argc == 2 ? use_calls() : use_threads(), 0;
#pragma omp target enter data map(to : data)
  fill(7);
#pragma omp target update to(elsewhere)
#pragma omp target exit data map(delete : data)
}

// ARGUMENTS: ferry: device 0: target enter data begins at {{.*}}logs.cpp:[[@LINE-6]]
// ARGUMENTS: ferry: device 0: to 'data' (16 bytes, host 0x
// ARGUMENTS: ferry: device 0: target begins at
// ARGUMENTS: ferry: device 0: firstprivate 'value' (4 bytes, value 0x{{.*}}7)
// ARGUMENTS: ferry: device 0: from 'data'
// ARGUMENTS: ferry: device 0: target update begins
// ARGUMENTS: ferry: device 0: to 'elsewhere'
// ARGUMENTS: ferry: device 0: target exit data begins
// ARGUMENTS: ferry: device 0: delete 'data'

// PRESENT-COUNT-2: ferry: device 0: found 'data' ({{.*}}) with 1 reference at

// TABLE: ferry: device 0: the table holds 2 mappings at {{.*}}logs.cpp:27
// TABLE: ferry: device 0: 'global'
// TABLE: ferry: device 0: 'data' {{.*}} with 1 reference, mapped at {{.*}}logs.cpp:[[@LINE-20]]

// MAPPINGS: ferry: device 0: mapped 'data'
// MAPPINGS: ferry: device 0: unmapped 'data'
// LAUNCHES: ferry: device 0: launching the kernel in fill at {{.*}}logs.cpp:27
// COPIES: ferry: device 0: uploading 'data'
// ABSENT: ferry: device 0: 'elsewhere' (4 bytes, host {{.*}}) has no device counterpart

// DEBUG: device 0, thread {{[0-9]+}}: opened CPU
// DEBUG: loaded an image
// DEBUG: #1: allocated
// DEBUG: #1: uploaded 'data' {{.*}} in {{.*}}s at
// DEBUG: #2: the kernel in fill {{.*}} ran for
// DEBUG: #4: target exit data ends after
// DEBUG: retired an image
