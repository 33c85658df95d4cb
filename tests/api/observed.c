// The log and the profile show the API's work, and a failed assertion reaches the caller as text.
// UNSUPPORTED: grid && !clang-22
// RUN: %cc -O1 %s -lLLVMOffload -o %t
// RUN: %if grid %{ \
// RUN:   %cxx -O1 -shared -fPIC %grid-language %S/Inputs/kernels.cu -o %t.so && \
// RUN:   llvm-objcopy -O binary --only-section=.llvm.offloading %t.so %t.image \
// RUN: %} %else %{ %compiler -x c++ -shared -fPIC %S/Inputs/kernels.cu -o %t.image %}
// RUN: %run env LIBOMPTARGET_INFO=-1 %t %t.image 1 2>&1 | FileCheck %s --check-prefix=LOG
// RUN: rm -rf %t.profile
// RUN: %run ferry profile -o %t.profile %t %t.image 5000 2>&1 | FileCheck %s --check-prefix=PROFILE
// RUN: rm -rf %t.profile && %run env MALLOC_PERTURB_=65 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 \
// RUN:   ferry profile -o %t.profile %t %t.image 0 2>&1 | FileCheck %s --check-prefix=UNLOADED
// RUN: %if grid %{ %run %t %t.image 1 asserts | FileCheck %s --check-prefix=ASSERTION %}

// LOG: device 0: olMemAlloc of 8192 bytes at device 0
// LOG: device 0: olMemFill of 8192 bytes at device 0
// LOG: device 0: launching the kernel scale
// LOG: device 0: olMemcpy of 8192 bytes from device 0 {{.*}} to host

// More launches than a queue keeps untold, and a last one that nobody waits for.
// PROFILE-DAG: scale 5001
// PROFILE-DAG: olMemcpy download

// UNLOADED: count_up 400

// ASSERTION-COUNT-2: the kernel insist{{.*}}kernels.cu:{{[0-9]+}}{{.*}}value == 1

#include "check.h"

#include <OffloadAPI.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COUNT = 1024, ROOM = 16 << 20 };

static ol_device_handle_t host, device;
static char image[ROOM];
static size_t image_size;

static bool choose(ol_device_handle_t candidate, void *unused) {
  bool fits = false;
  olIsValidBinary(candidate, image, image_size, &fits);
  if (fits && !device) device = candidate;
  host = candidate; // which comes last
  return true;
}

static const ol_kernel_launch_size_args_t shape = {
    .Dimensions = 1, .NumGroups = {1}, .GroupSize = {1}};
static ol_program_handle_t program;

static ol_symbol_handle_t kernel_named(const char *name) {
  ol_symbol_handle_t kernel;
  CHECK(!olCreateProgram(device, image, image_size, &program));
  CHECK(!olGetSymbol(program, name, OL_SYMBOL_KIND_KERNEL, &kernel));
  return kernel;
}

static _Atomic bool has_unloaded;

static void *keep_filling(void *queue) {
  void *block;
  CHECK(!olMemAlloc(device, OL_ALLOC_TYPE_DEVICE, 1 << 20, &block));
  while (!has_unloaded && !olMemFill(queue, block, 1, "x", 1 << 20)) usleep(200);
  return NULL;
}

// The profiler must have heard of a program's kernels before their names are freed.
static void unload_beside_fills(ol_queue_handle_t queue) {
  pthread_t filler;
  pthread_create(&filler, NULL, keep_filling, queue);
  for (int round = 0; round < 20; round++) {
    ol_symbol_handle_t kernel = kernel_named("count_up");
    for (int i = 0; i < 20; i++)
      CHECK(!olLaunchKernel(queue, device, kernel, &(long){1}, sizeof(long), &shape));
    CHECK(!olDestroyProgram(program));
  }
  has_unloaded = true;
  pthread_join(filler, NULL);
}

int main(int argc, char **argv) {
  image_size = fread(image, 1, ROOM, fopen(argv[1], "rb"));
  CHECK(!olInit() && !olIterateDevices(choose, NULL) && device);
  ol_queue_handle_t queue;
  CHECK(!olCreateQueue(device, &queue));
  if (argc > 3) {
    long value = 2;
    CHECK(!olLaunchKernel(queue, device, kernel_named("insist"), &value, sizeof value, &shape));
    ol_event_handle_t event;
    ol_result_t failures[2] = {olCreateEvent(queue, &event)};
    if (!failures[0]) failures[0] = olSyncEvent(event);
    failures[1] = olSyncQueue(queue);
    for (int i = 0; i < 2; i++) {
      CHECK(failures[i]->Code == OL_ERRC_BACKEND_FAILURE);
      puts(failures[i]->Details);
    }
    return failed_checks;
  }
  if (!atoi(argv[2])) {
    unload_beside_fills(queue);
    return failed_checks;
  }

  ol_symbol_handle_t scale = kernel_named("scale");
  static long result[COUNT];
  struct {
    void *values;
    long factor, count;
  } arguments = {NULL, -1, 1};
  int launches = atoi(argv[2]);
  CHECK(!olMemAlloc(device, OL_ALLOC_TYPE_DEVICE, sizeof result, &arguments.values));
  CHECK(!olMemFill(queue, arguments.values, sizeof(long), &(long){7}, sizeof result));
  for (int i = 0; i < launches; i++)
    CHECK(!olLaunchKernel(queue, device, scale, &arguments, sizeof arguments, &shape));
  CHECK(!olMemcpy(queue, result, host, arguments.values, device, sizeof result));
  CHECK(!olSyncQueue(queue));
  CHECK(result[0] == (launches % 2 ? -7 : 7) && result[COUNT - 1] == 7);
  CHECK(!olLaunchKernel(queue, device, scale, &arguments, sizeof arguments, &shape));
  return failed_checks;
}
