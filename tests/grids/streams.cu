// The order of work in streams. A gate holds a stream up until the host opens it, so each check
// has one right outcome whatever the timing. NVIDIA's runtime passes these checks too.
// RUN: %cxx -O1 %grid-language %s -o %t && %run %t
// RUN: %if sim || sim64 %{ env FERRY_SIM_SEED=1 %run %t && env FERRY_SIM_SEED=2 %run %t %}
#include "grid_check.h"

#include <thread>
#include <vector>

__global__ void wait_for(volatile int *flag) {
  while (!*flag) {
  }
}

// The digits of a cell tell which of these ran, in their order.
__global__ void append(int *cell, int digit) { *cell = *cell * 10 + digit; }

// A host function as the gate puts all later work into the stream's backlog.
static bool gates_on_host;
static int *pinned, *cell;
enum { FLAG, RESULT, PINNED_COUNT = 1 << 16 };

static void wait_on_host(void *) {
  while (!__atomic_load_n(&pinned[FLAG], __ATOMIC_ACQUIRE)) std::this_thread::yield();
}

static void close_gate(cudaStream_t stream) {
  OK(cudaMemset(cell, 0, sizeof *cell));
  OK(cudaDeviceSynchronize());
  pinned[FLAG] = pinned[RESULT] = 0;
  if (gates_on_host)
    OK(cudaLaunchHostFunc(stream, wait_on_host, nullptr));
  else
    wait_for<<<1, 1, 0, stream>>>(&pinned[FLAG]);
}

static void open_gate() { __atomic_store_n(&pinned[FLAG], 1, __ATOMIC_RELEASE); }
static void linger() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

// The call must not return while the gate is closed.
template <class Call> static void expect_to_wait(Call call) {
  std::thread opener([] { linger(), open_gate(); });
  OK(call());
  EXPECT(__atomic_load_n(&pinned[FLAG], __ATOMIC_ACQUIRE));
  opener.join();
}

static int digits() {
  int value = -1;
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

static cudaStream_t first, second, apart; // the last is non-blocking

static void legacy_stream_orders_blocking_ones() {
  close_gate(first);
  append<<<1, 1, 0, first>>>(cell, 2);
  append<<<1, 1>>>(cell, 3);
  append<<<1, 1, 0, second>>>(cell, 4);
  append<<<1, 1, 0, cudaStreamLegacy>>>(cell, 5);
  append<<<1, 1, 0, cudaStreamPerThread>>>(cell, 6);
  append<<<1, 1, 0, apart>>>(cell, 1);
  OK(cudaStreamSynchronize(apart));
  EXPECT(cudaStreamQuery(second) == cudaErrorNotReady && cudaStreamQuery(0) == cudaErrorNotReady);
  EXPECT(cudaStreamQuery(apart) == cudaSuccess && cudaGetLastError() == cudaSuccess);
  open_gate();
  EXPECT(digits() == 123456);
}

static void others_are_independent() {
  close_gate(apart);
  append<<<1, 1, 0, apart>>>(cell, 2);
  append<<<1, 1>>>(cell, 1);
  int value = 0;
  OK(cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost));
  EXPECT(value == 1);
  expect_to_wait(cudaDeviceSynchronize);
  EXPECT(digits() == 12);

  close_gate(cudaStreamPerThread);
  append<<<1, 1, 0, cudaStreamPerThread>>>(cell, 2);
  std::thread([] {
    append<<<1, 1, 0, cudaStreamPerThread>>>(cell, 1);
    OK(cudaStreamSynchronize(cudaStreamPerThread));
  }).join();
  open_gate();
  EXPECT(digits() == 12);
}

static void destroyed_stream_goes_on() {
  cudaStream_t brief, next;
  OK(cudaStreamCreate(&brief));
  close_gate(brief);
  append<<<1, 1, 0, brief>>>(cell, 1);
  OK(cudaStreamDestroy(brief));
  OK(cudaStreamCreateWithPriority(&next, cudaStreamNonBlocking, -1));
  EXPECT(cudaStreamQuery(next) == cudaSuccess);
  append<<<1, 1>>>(cell, 2);
  linger();
  open_gate();
  EXPECT(digits() == 12);
  OK(cudaStreamDestroy(next));
}

// The copy ends while the kernel of the other stream is still running.
static void copy_overlaps_kernel() {
  int *block;
  OK(cudaMalloc(&block, PINNED_COUNT * sizeof(int)));
  close_gate(first);
  pinned[PINNED_COUNT - 1] = 77;
  OK(cudaMemcpyAsync(block, pinned, PINNED_COUNT * sizeof(int), cudaMemcpyDefault, second));
  OK(cudaMemcpyAsync(&pinned[RESULT], &block[PINNED_COUNT - 1], 4, cudaMemcpyDefault, second));
  OK(cudaStreamSynchronize(second));
  EXPECT(pinned[RESULT] == 77 && cudaStreamQuery(first) == cudaErrorNotReady);
  expect_to_wait([&] { return cudaFree(block); });
}

static void calls_that_return_early() {
  close_gate(0);
  int pageable = 4;
  OK(cudaMemset(cell, 1, sizeof *cell));
  OK(cudaMemcpyAsync(cell, &pageable, sizeof pageable, cudaMemcpyHostToDevice));
  pageable = 9;
  append<<<1, 1>>>(cell, 2);
  OK(cudaMemcpy(cell + 1, cell, sizeof *cell, cudaMemcpyDeviceToDevice));
  OK(cudaMemcpyAsync(&pinned[RESULT], cell + 1, sizeof *cell, cudaMemcpyDeviceToHost));
  EXPECT(pinned[RESULT] == 0);
  expect_to_wait([] { return cudaStreamSynchronize(0); });
  EXPECT(pinned[RESULT] == 42);
}

template <class Call> static void expect_to_follow(cudaStream_t stream, Call call) {
  close_gate(stream);
  append<<<1, 1, 0, stream>>>(cell, 7);
  expect_to_wait(call);
}

static void calls_that_wait() {
  std::vector<int> pageable(PINNED_COUNT);
  int *to = pageable.data(), *spare;
  for (size_t size : {sizeof(int), PINNED_COUNT * sizeof(int)}) {
    expect_to_follow(first, [&] { return cudaMemcpy(to, cell, size, cudaMemcpyDeviceToHost); });
    EXPECT(std::exchange(*to, 0) == 7);
    expect_to_follow(0, [&] { return cudaMemcpyAsync(to, cell, size, cudaMemcpyDefault, first); });
    EXPECT(std::exchange(*to, 0) == 7);
  }
  expect_to_follow(0, [] { return cudaMemcpy(&pinned[RESULT], cell, 4, cudaMemcpyDefault); });
  EXPECT(pinned[RESULT] == 7);
  expect_to_follow(0, [] { return cudaMemset(&pinned[RESULT], 1, 4); });
  EXPECT(pinned[RESULT] == 0x01010101);
  expect_to_follow(first, [] { return cudaStreamSynchronize(0); });
  OK(cudaMallocHost(&spare, 4));
  expect_to_follow(apart, [&] { return cudaFreeHost(spare); });
}

static void events() {
  cudaEvent_t start, end, untimed;
  float forwards = 0, backwards = 0;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreateWithFlags(&end, cudaEventBlockingSync));
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  EXPECT(!cudaEventQuery(end) && !cudaEventSynchronize(end) && !cudaStreamWaitEvent(first, end));
  FAILS(cudaEventElapsedTime(&forwards, start, end), cudaErrorInvalidResourceHandle);

  OK(cudaEventRecord(start, first));
  close_gate(first);
  append<<<1, 1, 0, first>>>(cell, 1);
  OK(cudaEventRecord(end, first));
  OK(cudaEventRecord(untimed, first));
  OK(cudaStreamWaitEvent(apart, untimed));
  OK(cudaEventRecord(untimed, second)); // which changes nothing for that wait
  OK(cudaEventSynchronize(untimed));
  append<<<1, 1, 0, apart>>>(cell, 2);
  EXPECT(cudaEventQuery(end) == cudaErrorNotReady && cudaStreamQuery(apart) == cudaErrorNotReady);
  EXPECT(cudaEventElapsedTime(&forwards, start, end) == cudaErrorNotReady);
  expect_to_wait([&] { return cudaEventSynchronize(end); });
  EXPECT(digits() == 12);

  OK(cudaEventElapsedTime(&forwards, start, end));
  OK(cudaEventElapsedTime(&backwards, end, start));
  EXPECT(forwards >= 9 && forwards < 60000 && backwards == -forwards);
  FAILS(cudaEventElapsedTime(&forwards, start, untimed), cudaErrorInvalidResourceHandle);
  for (cudaEvent_t event : {start, end, untimed}) OK(cudaEventDestroy(event));
}

static void host_functions() {
  close_gate(first);
  append<<<1, 1, 0, first>>>(cell, 1);
  OK(cudaMemcpyAsync(&pinned[RESULT], cell, 4, cudaMemcpyDeviceToHost, first));
  OK(cudaLaunchHostFunc(first, [](void *value) { *(int *)value += 10; }, &pinned[RESULT]));
  auto callback = [](cudaStream_t stream, cudaError_t status, void *value) {
    *(int *)value *= stream == first && status == cudaSuccess ? 2 : 0;
  };
  OK(cudaStreamAddCallback(first, callback, &pinned[RESULT], 0));
  OK(cudaMemcpyAsync(cell, &pinned[RESULT], 4, cudaMemcpyHostToDevice, first));
  append<<<1, 1>>>(cell, 3);
  open_gate();
  EXPECT(digits() == 223);
}

// One thread's wait for a stream does not keep another from giving it work.
static void stream_is_shared_by_threads() {
  close_gate(first);
  std::thread waiter([] { OK(cudaStreamSynchronize(first)); });
  linger();
  append<<<1, 1, 0, first>>>(cell, 1);
  append<<<1, 1>>>(cell, 2);
  open_gate();
  waiter.join();
  EXPECT(digits() == 12);
}

int main() {
  OK(cudaMallocHost(&pinned, PINNED_COUNT * sizeof(int)));
  OK(cudaMalloc(&cell, PINNED_COUNT * sizeof(int)));
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreate(&second));
  OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
  append<<<1, 1>>>(cell, 0); // a driver may load a kernel only while none runs
  for (bool on_host : {false, true}) {
    gates_on_host = on_host;
    legacy_stream_orders_blocking_ones();
    others_are_independent();
    destroyed_stream_goes_on();
    copy_overlaps_kernel();
    calls_that_return_early();
    calls_that_wait();
    events();
    host_functions();
    stream_is_shared_by_threads();
  }
  OK(cudaGetLastError());
  return failures;
}
