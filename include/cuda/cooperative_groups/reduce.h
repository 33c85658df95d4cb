// Reductions over the lanes of a group. Each lane gets the result.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define __FERRY_OPERATOR(name, result)                                                             \
  template <class T> struct name {                                                                 \
    __device__ T operator()(T x, T y) const { return result; }                                     \
  };
__FERRY_OPERATOR(plus, x + y)
__FERRY_OPERATOR(less, y < x ? y : x)
__FERRY_OPERATOR(greater, x < y ? y : x)
__FERRY_OPERATOR(bit_and, (x & y))
__FERRY_OPERATOR(bit_or, x | y)
__FERRY_OPERATOR(bit_xor, x ^ y)
#undef __FERRY_OPERATOR

template <unsigned Size, class Parent, class T, class Operator>
__FERRY_DEVICE T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operator combine) {
  for (unsigned bit = Size / 2; bit; bit /= 2) value = combine(value, tile.shfl_xor(value, bit));
  return value;
}

template <class T, class Operator>
__FERRY_DEVICE T reduce(const coalesced_group &group, T value, Operator combine) {
  for (unsigned by = 1; by < group.size(); by *= 2) {
    T later = group.shfl_down(value, by);
    if (group.thread_rank() + by < group.size()) value = combine(value, later);
  }
  return group.shfl(value, 0);
}

} // namespace cooperative_groups
