// Cooperative groups, __half and some intrinsics. NVIDIA's headers pass these checks
// too.
// RUN: %cxx -O2 %grid-language %s -o %t && %run %t
#include "grid_check.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>
#include <math_constants.h>

namespace cg = cooperative_groups;

enum { BLOCKS = 2, THREADS = 128 };
__device__ int wrong_line, checks_done;
#define ON_DEVICE(condition)                                                                       \
  (atomicAdd(&checks_done, 1), (condition) ? 0 : atomicMax(&wrong_line, __LINE__))

__device__ void in_tiles(cg::thread_block block, unsigned rank) {
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  auto four = cg::tiled_partition<4>(warp);
  ON_DEVICE(warp.meta_group_rank() == rank / 32 && warp.meta_group_size() == THREADS / 32);
  ON_DEVICE(four.meta_group_rank() == rank % 32 / 4 && four.thread_rank() == rank % 4);
  ON_DEVICE(cg::reduce(warp, rank, cg::greater<unsigned>()) == (rank | 31));
  ON_DEVICE(cg::reduce(four, (double)rank, cg::plus<double>()) == rank / 4 * 16 + 6);
  ON_DEVICE(four.shfl_down(rank, 3) == (rank % 4 ? rank : rank + 3));
  ON_DEVICE(four.shfl_up(rank, 1) == (rank % 4 ? rank - 1 : rank));
  ON_DEVICE(four.ballot(rank % 2) == 0xa && four.any(rank == 5) == (rank / 4 == 1));
  cg::sync(four);
}

// Which lanes run together is the device's choice.
__device__ void in_branch() {
  auto active = cg::coalesced_threads();
  unsigned size = active.size(), rank = active.thread_rank();
  ON_DEVICE(cg::reduce(active, rank, cg::plus<unsigned>()) == size * (size - 1) / 2);
  ON_DEVICE(active.shfl(rank, size - 1) == size - 1);
}

__global__ void in_groups(unsigned one) {
  cg::thread_block block = cg::this_thread_block();
  unsigned rank = threadIdx.y * 16 + threadIdx.x;
  ON_DEVICE(block.thread_rank() == rank && block.size() == THREADS);
  ON_DEVICE(cg::this_grid().thread_rank() == blockIdx.y * THREADS + rank);
  in_tiles(block, rank);
  if (rank % 4 == 1) in_branch();
  block.sync();
  ON_DEVICE(__byte_perm(0x33221100 * one, 0x77665544, 0x7140) == 0x77114400);
  ON_DEVICE(__funnelshift_l(0xab000000, one, 40) == 0x1ab &&
            __funnelshift_r(0, one, 4) == 1u << 28);
  ON_DEVICE(__sad(-3, one, 10) == 14 && __usad(one, 5, 1) == 5 && CUDART_PI_F * one < CUDART_INF_F);
}

// 2049 lies half way between two of these numbers.
__global__ void in_halves(half one, half *sum) {
  __shared__ half2 pair;
  pair = __floats2half2_rn(2048, 0.5f) + __half2half2(one);
  ON_DEVICE(__low2float(pair) == 2048 && __high2float(pair) == 1.5f && pair.y > one);
  ON_DEVICE(__half_as_ushort(__hfma(one, half(3), -one)) == 0x4000 && __hisnan(hsqrt(-one)));
  ON_DEVICE(__half22float2(__hgt2(pair, __float2half2_rn(2))).x == 1 &&
            __hmax(one, pair.y) == pair.y);
  atomicAdd(sum, __shfl_xor_sync(__activemask(), one / half(4.0), 1));
}

int main() {
  half *sums = managed<half>(2);
  in_halves<<<1, 32>>>(__float2half(1), &sums[1]);
  in_groups<<<dim3(1, BLOCKS), dim3(16, THREADS / 16)>>>(1);
  int line = -1, done = 0;
  OK(cudaMemcpyFromSymbol(&line, wrong_line, sizeof line));
  OK(cudaMemcpyFromSymbol(&done, checks_done, sizeof done));
  if (line) printf("line %d is wrong on the device\n", line);
  EXPECT(line == 0 && done == BLOCKS * (12 * THREADS + 2 * THREADS / 4) + 3 * 32);
  EXPECT(__half2float(sums[0]) == 0 && __half2float(sums[1]) == 8);
  return failures;
}
