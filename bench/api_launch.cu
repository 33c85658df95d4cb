// A launch and a wait through the Offload API, beside the same in CUDA. The two take turns in one
// process, so that both meet the same clocks. Prints "case microseconds" (median).
// Build it twice with nvcc: as PROGRAM, with -lLLVMOffload, and as PROGRAM.cubin, with -cubin.
#include <OffloadAPI.h>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#define OK(call)                                                                                   \
  if (call) fprintf(stderr, "line %d failed\n", __LINE__), exit(1)

constexpr int BLOCKS = 8, THREADS = 128, COUNT = BLOCKS * THREADS, ROUNDS = 15, LAUNCHES = 1000;

extern "C" __global__ void bump(double *a) { a[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

template <class Work> static double microseconds_for_each(Work work) {
  auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < LAUNCHES; i++) work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
             .count() /
         LAUNCHES;
}

static void report(const char *name, double *samples, const double *values) {
  static double seen[COUNT];
  OK(cudaMemcpy(seen, values, sizeof seen, cudaMemcpyDeviceToHost));
  std::sort(samples, samples + ROUNDS);
  if (std::count(seen, seen + COUNT, ROUNDS * LAUNCHES) == COUNT)
    printf("%-34s %12.2f\n", name, samples[ROUNDS / 2]);
  else
    printf("%s WRONG\n", name), exit(1);
}

static bool take_first(ol_device_handle_t device, void *chosen) {
  *static_cast<ol_device_handle_t *>(chosen) = device;
  return false;
}

int main(int, char **argv) {
  std::ifstream file(std::string(argv[0]) + ".cubin", std::ios::binary);
  const std::string image(std::istreambuf_iterator<char>(file), {});
  ol_device_handle_t device;
  ol_program_handle_t program;
  ol_symbol_handle_t kernel;
  ol_queue_handle_t queue;
  OK(olInit());
  OK(olIterateDevices(take_first, &device));
  OK(olCreateProgram(device, image.data(), image.size(), &program));
  OK(olGetSymbol(program, "bump", OL_SYMBOL_KIND_KERNEL, &kernel));
  OK(olCreateQueue(device, &queue));
  const ol_kernel_launch_size_args_t shape = {1, {BLOCKS, 1, 1}, {THREADS, 1, 1}, 0};

  cudaStream_t stream;
  double *ours, *theirs, our_times[ROUNDS], their_times[ROUNDS];
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaMalloc(&ours, 2 * COUNT * sizeof *ours));
  OK(cudaMemset(ours, 0, 2 * COUNT * sizeof *ours));
  OK(cudaDeviceSynchronize());
  theirs = ours + COUNT;

  for (int round = 0; round < ROUNDS; round++) {
    our_times[round] = microseconds_for_each([&] {
      OK(olLaunchKernel(queue, device, kernel, &ours, sizeof ours, &shape));
      OK(olSyncQueue(queue));
    });
    their_times[round] = microseconds_for_each([&] {
      bump<<<BLOCKS, THREADS, 0, stream>>>(theirs);
      OK(cudaStreamSynchronize(stream));
    });
  }
  report("api_launch", our_times, ours);
  report("api_launch/cuda", their_times, theirs);
  OK(olShutDown());
}
