// The groups of threads within a block: the block itself, its tiles of up to a warp, and the lanes
// that run together. A grid has only its ranks, since no launch is cooperative.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

struct grid_group {
  static __device__ unsigned long long num_blocks() {
    return 1ull * gridDim.x * gridDim.y * gridDim.z;
  }
  static __device__ unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __device__ unsigned long long num_threads() { return num_blocks() * __ferry_block_size(); }
  static __device__ unsigned long long size() { return num_threads(); }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * __ferry_block_size() + __ferry_rank_in_block();
  }
};

struct thread_block {
  static __device__ void sync() { __syncthreads(); }
  static __device__ unsigned thread_rank() { return __ferry_rank_in_block(); }
  static __device__ unsigned num_threads() { return __ferry_block_size(); }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 dim_threads() { return blockDim; }
  static __device__ dim3 group_dim() { return blockDim; }
};

// Some lanes of one warp. `Group` tells their number, this one's rank, and the lane of a rank.
template <class Group> class __ferry_lane_group {
public:
  __device__ void sync() const { __syncwarp(lanes); }
  __device__ unsigned num_threads() const { return self().size(); }
  __device__ int any(int vote) const { return __any_sync(lanes, vote); }
  __device__ int all(int vote) const { return __all_sync(lanes, vote); }

  template <class T> __device__ T shfl(T value, unsigned rank) const {
    return __ferry_read_lane(lanes, value, self().lane_of(rank % num_threads()));
  }
  template <class T> __device__ T shfl_up(T value, unsigned by) const {
    unsigned rank = self().thread_rank();
    return shfl(value, by <= rank ? rank - by : rank);
  }
  template <class T> __device__ T shfl_down(T value, unsigned by) const {
    unsigned rank = self().thread_rank();
    return shfl(value, by < num_threads() - rank ? rank + by : rank);
  }

protected:
  __device__ explicit __ferry_lane_group(__ferry_lanes members) : lanes(members) {}
  __device__ const Group &self() const { return static_cast<const Group &>(*this); }
  __ferry_lanes lanes;
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public __ferry_lane_group<thread_block_tile<Size, Parent>> {
  static_assert(Size && !(Size & (Size - 1)) && Size <= 8 * sizeof(__ferry_lanes),
                "a tile's size is a power of two, up to that of a warp");

public:
  __device__ thread_block_tile(unsigned parent_rank, unsigned parent_size)
      : thread_block_tile::__ferry_lane_group(~(__ferry_lanes)0 >>
                                              (8 * sizeof(__ferry_lanes) - Size) << lane_of(0)),
        tile_rank(parent_rank / Size), tile_count((parent_size + Size - 1) / Size) {
    if (Size > 32 && Size > warpSize) __trap();
  }
  template <class Other>
  __device__ thread_block_tile(const thread_block_tile<Size, Other> &other)
      : thread_block_tile(other.meta_group_rank() * Size, other.meta_group_size() * Size) {}

  static constexpr __device__ unsigned size() { return Size; }
  static __device__ unsigned thread_rank() { return __gpu_lane_id() % Size; }
  static __device__ unsigned lane_of(unsigned rank) { return __gpu_lane_id() / Size * Size + rank; }
  __device__ unsigned meta_group_rank() const { return tile_rank; }
  __device__ unsigned meta_group_size() const { return tile_count; }

  template <class T> __device__ T shfl_xor(T value, unsigned bits) const {
    return this->shfl(value, thread_rank() ^ bits);
  }
  __device__ __ferry_lanes ballot(int vote) const {
    return __ballot_sync(this->lanes, vote) >> lane_of(0);
  }

private:
  unsigned tile_rank, tile_count;
};

class coalesced_group : public __ferry_lane_group<coalesced_group> {
public:
  __device__ explicit coalesced_group(__ferry_lanes members) : __ferry_lane_group(members) {}

  __device__ unsigned size() const { return __popcll(lanes); }
  __device__ unsigned thread_rank() const {
    return __popcll(lanes & ((1ull << __gpu_lane_id()) - 1));
  }
  __device__ unsigned lane_of(unsigned rank) const {
    __ferry_lanes rest = lanes;
    while (rank--) rest &= rest - 1;
    return __ffsll(rest) - 1;
  }
  __device__ unsigned meta_group_rank() const { return 0; }
  __device__ unsigned meta_group_size() const { return 1; }
};

__FERRY_DEVICE grid_group this_grid() { return {}; }
__FERRY_DEVICE thread_block this_thread_block() { return {}; }
__FERRY_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size>
__FERRY_DEVICE thread_block_tile<Size> tiled_partition(const thread_block &block) {
  return {block.thread_rank(), block.size()};
}
template <unsigned Size, unsigned Whole, class Parent>
__FERRY_DEVICE thread_block_tile<Size>
tiled_partition(const thread_block_tile<Whole, Parent> &tile) {
  static_assert(Size <= Whole, "a tile cannot be larger than its parent");
  return {tile.thread_rank(), Whole};
}

template <class Group> __FERRY_DEVICE void sync(const Group &group) { group.sync(); }

} // namespace cooperative_groups
