// A child finds no lock taken, whichever routines of OpenMP or the Offload API other threads were
// in at the fork. The program's own handlers may offload, and wait for threads that do.
// REQUIRES: cpu && since-22
// RUN: %cc -O1 %s -I%build/lib/ferry/include/offload -lLLVMOffload -o %t && %run %t
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include <OffloadAPI.h>

void *llvm_omp_target_alloc_host(size_t size, int device);
void llvm_omp_target_free_host(void *address, int device);
void *llvm_omp_target_lock_mem(void *address, size_t size, int device);
void llvm_omp_target_unlock_mem(void *address, int device);

enum { CHILDREN = 60 };

static ol_device_handle_t cpu;
static atomic_bool stop;
static pthread_mutex_t own_lock = PTHREAD_MUTEX_INITIALIZER;

static void page_lock(void) {
  char buffer[64];
  llvm_omp_target_free_host(llvm_omp_target_alloc_host(64, 0), 0);
  CHECK(llvm_omp_target_lock_mem(buffer, sizeof buffer, 0) == buffer);
  llvm_omp_target_unlock_mem(buffer, 0);
}

static void associate_and_copy(void) {
  int value = 7, *there = omp_target_alloc(sizeof value, 0);
  CHECK(!omp_target_associate_ptr(&value, there, sizeof value, 0, 0));
  CHECK(!omp_target_memcpy(there, &value, sizeof value, 0, 0, 0, omp_get_initial_device()));
  CHECK(!omp_target_disassociate_ptr(&value, 0));
  omp_target_free(there, 0);
}

static void interoperate_and_warn(void) {
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
#pragma omp interop destroy(object)
  CHECK(!omp_target_alloc(8, 99));
}

static void use_offload_api(void) {
  ol_queue_handle_t queue = NULL;
  ol_event_handle_t event = NULL;
  void *block = NULL;
  CHECK(!olInit() && !olMemAlloc(cpu, OL_ALLOC_TYPE_DEVICE, 64, &block));
  CHECK(!olCreateQueue(cpu, &queue) && !olMemFill(queue, block, 1, "x", 64));
  CHECK(!olCreateEvent(queue, &event) && !olSyncEvent(event) && !olDestroyEvent(event));
  CHECK(!olDestroyQueue(queue) && !olMemFree(block) && !olShutDown());
}

static void begin_fork(void) {
  pthread_mutex_lock(&own_lock);
  associate_and_copy();
}

static void end_fork(void) {
  associate_and_copy();
  pthread_mutex_unlock(&own_lock);
}

static void offload_under_own_lock(void) {
  begin_fork();
  end_fork();
  sched_yield();
}

static void (*steps[])(void) = {page_lock, associate_and_copy, interoperate_and_warn,
                                use_offload_api, offload_under_own_lock};
enum { STEPS = sizeof steps / sizeof *steps };

static void *repeat(void *step) {
  while (!stop) (*(void (**)(void))step)();
  return NULL;
}

static int status_of_child(void) {
  int status = -1;
  if (fork() == 0) {
    alarm(20);
    for (int i = 0; i < STEPS; i++) steps[i]();
    _exit(verdict());
  }
  wait(&status);
  return status;
}

static bool find_cpu(ol_device_handle_t device, void *unused) {
  char name[256] = "";
  CHECK(!olGetDeviceInfo(device, OL_DEVICE_INFO_NAME, sizeof name, name));
  if (strcmp(name, "CPU") == 0) cpu = device;
  return !cpu;
}

int main(void) {
  pthread_atfork(begin_fork, end_fork, end_fork);
  CHECK(!olInit() && !olIterateDevices(find_cpu, NULL) && !verdict());
  pthread_t threads[STEPS];
  for (int i = 0; i < STEPS; i++) pthread_create(&threads[i], NULL, repeat, (void *)&steps[i]);
  for (int i = 0; i < CHILDREN && !failed_checks; i++) CHECK_EQUAL(status_of_child(), 0);
  stop = true;
  for (int i = 0; i < STEPS; i++) pthread_join(threads[i], NULL);
  return verdict();
}
