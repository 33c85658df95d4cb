// What a program is told of a kernel's fault, and what the log and the profile show of its calls.
// RUN: %cxx -O1 %grid-language %s -o %t
// RUN: %run %t assertion 2> %t.err && %run %t event 2>> %t.err && %run %t callback 2>> %t.err
// RUN: %run %t unchecked 2>> %t.err && %run %t address 2>> %t.err && %run %t shape 2>> %t.err
// RUN: %if !own-runner %{ FileCheck %s --implicit-check-not=ferry: < %t.err %}
// CHECK-COUNT-4: ferry: error: device 0 {{.*}} the kernel store(int*, int){{.*}} an assertion failed at {{.*}}reports.cu:{{[0-9]+}}: value > 0
// CHECK: ferry: error: device 0 {{.*}} the kernel store(int*, int): {{.*}}it {{touched|wrote to}}
// CHECK: ferry: warning: {{cuda|hip}}LaunchKernel: the kernel store(int*, int): {{.*}} 5000 threads along x

// RUN: %if !own-runner %{ env LIBOMPTARGET_INFO=-1 %t right 2>&1 | FileCheck %s --check-prefix=LOG %}
// LOG: cudaMalloc of 1{{.*}} MiB at device 0
// LOG-DAG: cudaMemsetAsync of 1{{.*}} MiB at device 0
// LOG-DAG: launching the kernel store(int*, int) with 1 teams of 1 threads
// LOG: cudaMemcpy of 4 {{.*}} from device 0 {{.*}} to host
// LOG: cudaFree of device 0

// RUN: %if !own-runner %{ ferry profile -o %t.profile %t right 2>&1 | FileCheck %s --check-prefix=PROFILE %}
// PROFILE: store(int*, int) 1 {{[1-9][0-9.]* [mun]s}}
// PROFILE-DAG: cudaMemsetAsync device copy 1 {{[1-9][0-9.]* [mun]s}} 1.0 MiB
// PROFILE-DAG: cudaMemcpy download 1 {{[1-9][0-9.]* [mun]s}} 4 bytes
#include "grid_check.h"

#include <cassert>
#include <cstring>

__global__ void store(int *cell, int value) {
  assert(value > 0);
  *cell = value;
}

static void expect_sticky(cudaError_t status, cudaError_t expected, int *cell) {
  int value;
  EXPECT(status == expected && cudaGetLastError() == expected);
  EXPECT(cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost) == expected);
  EXPECT(cudaMalloc(&cell, 4) == expected && cudaDeviceSynchronize() == expected);
}

static cudaError_t status_at_event() {
  cudaEvent_t event;
  cudaError_t status = cudaEventCreate(&event);
  if (!status) status = cudaEventRecord(event);
  return status ? status : cudaEventSynchronize(event);
}

// A fault that comes soon enough is returned by the call itself.
static cudaError_t status_in_callback() {
  static cudaError_t given;
  auto note = [](cudaStream_t, cudaError_t status, void *) { given = status; };
  if (cudaError_t status = cudaStreamAddCallback(0, note, nullptr, 0)) return status;
  cudaDeviceSynchronize();
  return given;
}

int main(int, char **words) {
  auto is = [&](const char *step) { return strcmp(words[1], step) == 0; };
  int *cell, value = 0;
  OK(cudaMalloc(&cell, 1 << 20));
  OK(cudaMemsetAsync(cell, 0, 1 << 20));
  if (is("shape")) store<<<1, 5000>>>(cell, 1);
  store<<<1, 1>>>(is("address") ? nullptr : cell, is("right") || is("shape") || is("address"));
  if (is("assertion")) expect_sticky(cudaDeviceSynchronize(), cudaErrorAssert, cell);
  if (is("event")) expect_sticky(status_at_event(), cudaErrorAssert, cell);
  if (is("callback")) expect_sticky(status_in_callback(), cudaErrorAssert, cell);
  if (is("address")) expect_sticky(cudaStreamSynchronize(0), cudaErrorIllegalAddress, cell);
  if (is("right") || is("shape")) {
    OK(cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost));
    EXPECT(value == 1 && cudaFree(cell) == cudaSuccess);
  }
  return failures;
}
