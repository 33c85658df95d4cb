// Queued work beside the end of a process, a library or a stream, and beside a thread that never
// stops queueing. A mistake in any of these is a hang, a crash or a lost fault.
// RUN: %cxx -O1 %grid-language %s -o %t && %cxx -O1 -shared -fPIC %grid-language %s -o %t.so
// RUN: %run %t exit && %run %t busy && %run %t destroyed && %run env LIBOMPTARGET_INFO=-1 %t library
// RUN: %if sim || sim64 %{ %run %t fork %}
#include "grid_check.h"

#include <atomic>
#include <cassert>
#include <dlfcn.h>
#include <semaphore.h>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

__global__ void store(int *cell, int value) {
  assert(value > 0);
  *cell = value;
}

__global__ void speak() { puts("a kernel's line"); }

static void nap(void *) { usleep(5000); }

extern "C" void leave_work_behind(int *cell) {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaLaunchHostFunc(stream, nap, nullptr));
  OK(cudaMemsetAsync(cell, 1, sizeof *cell, stream));
}

static int value_of(const int *cell) {
  int value = 0;
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

static void close_a_library(const std::string &path, int *cell) {
  void *library = dlopen(path.c_str(), RTLD_NOW);
  reinterpret_cast<void (*)(int *)>(dlsym(library, "leave_work_behind"))(cell);
  dlclose(library);
  EXPECT(value_of(cell) == 0x01010101);
}

static void exit_in_a_host_function(cudaStream_t stream, int *cell) {
  OK(cudaLaunchHostFunc(stream, nap, nullptr));
  OK(cudaLaunchHostFunc(stream, [](void *) { exit(0); }, nullptr));
  store<<<1, 1>>>(cell, 1);
  sleep(60);
  failures++;
}

// The stream always has three host functions ahead of it.
static void wait_beside_a_busy_thread(cudaStream_t stream, int *cell) {
  static sem_t room;
  sem_init(&room, 0, 3);
  std::atomic<int> rounds = 0;
  std::atomic<bool> has_waited = false;
  std::thread producer([&] {
    for (; !has_waited; rounds++) {
      sem_wait(&room);
      store<<<1, 1, 0, stream>>>(cell, 7);
      cudaLaunchHostFunc(stream, nap, nullptr);
      cudaLaunchHostFunc(stream, [](void *) { sem_post(&room); }, nullptr);
    }
  });
  while (rounds < 3) std::this_thread::yield();
  EXPECT(value_of(cell) == 7);
  has_waited = true;
  producer.join();
}

static void fault_in_a_destroyed_stream(cudaStream_t stream, int *cell) {
  store<<<1, 1, 0, stream>>>(cell, 0);
  cudaStreamDestroy(stream);
  usleep(50000);
  cudaStreamCreate(&stream);
  EXPECT(cudaDeviceSynchronize() == cudaErrorAssert);
}

static void exit_in_a_child() {
  speak<<<1, 1>>>();
  if (!fork()) exit(0);
  int status = -1;
  EXPECT(wait(&status) > 0 && status == 0);
  OK(cudaDeviceSynchronize());
}

int main(int, char **words) {
  const std::string step = words[1];
  int *cell;
  cudaStream_t stream;
  OK(cudaMalloc(&cell, sizeof *cell));
  OK(cudaStreamCreate(&stream));
  if (step == "exit") exit_in_a_host_function(stream, cell);
  if (step == "busy") wait_beside_a_busy_thread(stream, cell);
  if (step == "destroyed") fault_in_a_destroyed_stream(stream, cell);
  if (step == "library") close_a_library(words[0] + std::string(".so"), cell);
  if (step == "fork") exit_in_a_child();
  return failures;
}
