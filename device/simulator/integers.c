// The functions of libdevice that work on integers and on the bits of numbers.
#include "device/simulator/stand_in.h"

#include <stdlib.h>

int STAND_IN(__nv_abs)(int x) { return abs(x); }
long long STAND_IN(__nv_llabs)(long long x) { return llabs(x); }

#define EXTREMES(prefix, T)                                                                        \
  T STAND_IN(__nv_##prefix##min)(T x, T y) { return x < y ? x : y; }                               \
  T STAND_IN(__nv_##prefix##max)(T x, T y) { return x > y ? x : y; }
EXTREMES(, int)
EXTREMES(u, unsigned)
EXTREMES(ll, long long)
EXTREMES(ull, unsigned long long)

#define BITS(suffix, T)                                                                            \
  int STAND_IN(__nv_popc##suffix)(T x) { return __builtin_popcountg(x); }                          \
  int STAND_IN(__nv_clz##suffix)(T x) { return __builtin_clzg(x, (int)sizeof x * 8); }             \
  int STAND_IN(__nv_ffs##suffix)(T x) { return __builtin_ctzg(x, -1) + 1; }
BITS(, unsigned)
BITS(ll, unsigned long long)

uint32_t STAND_IN(__nv_brev)(uint32_t x) { return __builtin_bitreverse32(x); }
uint64_t STAND_IN(__nv_brevll)(uint64_t x) { return __builtin_bitreverse64(x); }

// Each of the selector's four lowest digits picks one of the eight bytes.
uint32_t STAND_IN(__nv_byte_perm)(uint32_t low, uint32_t high, uint32_t selector) {
  uint64_t bytes = (uint64_t)high << 32 | low;
  uint32_t result = 0;
  for (int i = 0; i < 4; i++)
    result |= (uint32_t)(uint8_t)(bytes >> 8 * (selector >> 4 * i & 7)) << 8 * i;
  return result;
}

#define ARITHMETIC(prefix, T, Long, Widest)                                                        \
  T STAND_IN(__nv_##prefix##hadd)(T x, T y) { return (T)(((Long)x + y) >> 1); }                    \
  T STAND_IN(__nv_##prefix##rhadd)(T x, T y) { return (T)(((Long)x + y + 1) >> 1); }               \
  T STAND_IN(__nv_##prefix##mulhi)(T x, T y) { return (T)((Long)x * y >> 32); }                    \
  Long STAND_IN(__nv_##prefix##mul64hi)(Long x, Long y) { return (Long)((Widest)x * y >> 64); }    \
  T STAND_IN(__nv_##prefix##mul24)(T x, T y) {                                                     \
    return (T)((Long)((T)((uint32_t)x << 8) >> 8) * ((T)((uint32_t)y << 8) >> 8));                 \
  }                                                                                                \
  T STAND_IN(__nv_##prefix##sad)(T x, T y, T sum) {                                                \
    return (T)((x < y ? (Long)y - x : (Long)x - y) + sum);                                         \
  }
ARITHMETIC(, int32_t, int64_t, __int128)
ARITHMETIC(u, uint32_t, uint64_t, unsigned __int128)

#define SAME_BITS(name, From, To)                                                                  \
  To STAND_IN(__nv_##name)(From x) { return __builtin_bit_cast(To, x); }
SAME_BITS(float_as_int, float, int)
SAME_BITS(float_as_uint, float, unsigned)
SAME_BITS(int_as_float, int, float)
SAME_BITS(uint_as_float, unsigned, float)
SAME_BITS(double_as_longlong, double, long long)
SAME_BITS(longlong_as_double, long long, double)

uint32_t STAND_IN(__nv_double2loint)(double x) { return (uint32_t)__builtin_bit_cast(uint64_t, x); }
uint32_t STAND_IN(__nv_double2hiint)(double x) { return __builtin_bit_cast(uint64_t, x) >> 32; }
double STAND_IN(__nv_hiloint2double)(uint32_t high, uint32_t low) {
  return __builtin_bit_cast(double, (uint64_t)high << 32 | low);
}

// A reciprocal of which only the upper word counts.
double STAND_IN(__nv_rcp64h)(double x) {
  return __builtin_bit_cast(double, __builtin_bit_cast(uint64_t, 1 / x) >> 32 << 32);
}
