// The vendors' arithmetic and conversions that name a direction of rounding.
#include "device/simulator/stand_in.h"

#include <fenv.h>
#include <tgmath.h>

// The parameters are volatile too, which keeps the arithmetic between the two changes of the mode.
#define IN_MODE(name, T, parameters, mode, value)                                                  \
  T STAND_IN(name) parameters {                                                                    \
    int usual = fegetround();                                                                      \
    fesetround(mode);                                                                              \
    volatile T result = (T)(value);                                                                \
    fesetround(usual);                                                                             \
    return result;                                                                                 \
  }
#define NVIDIA(name, T, parameters, value)                                                         \
  IN_MODE(__nv_##name##_rn, T, parameters, FE_TONEAREST, value)                                    \
  IN_MODE(__nv_##name##_rz, T, parameters, FE_TOWARDZERO, value)                                   \
  IN_MODE(__nv_##name##_ru, T, parameters, FE_UPWARD, value)                                       \
  IN_MODE(__nv_##name##_rd, T, parameters, FE_DOWNWARD, value)
#define AMD(name, suffix, T, parameters, value)                                                    \
  IN_MODE(__ocml_##name##_rte_##suffix, T, parameters, FE_TONEAREST, value)                        \
  IN_MODE(__ocml_##name##_rtz_##suffix, T, parameters, FE_TOWARDZERO, value)                       \
  IN_MODE(__ocml_##name##_rtp_##suffix, T, parameters, FE_UPWARD, value)                           \
  IN_MODE(__ocml_##name##_rtn_##suffix, T, parameters, FE_DOWNWARD, value)

#define X(T) (volatile T x)
#define X_Y(T) (volatile T x, volatile T y)
#define X_Y_Z(T) (volatile T x, volatile T y, volatile T z)

#define OPERATION(nvidia_float, nvidia_double, amd, PARAMETERS, value)                             \
  NVIDIA(nvidia_float, float, PARAMETERS(float), value)                                            \
  NVIDIA(nvidia_double, double, PARAMETERS(double), value)                                         \
  AMD(amd, f32, float, PARAMETERS(float), value)                                                   \
  AMD(amd, f64, double, PARAMETERS(double), value)
OPERATION(fadd, dadd, add, X_Y, x + y)
OPERATION(fsub, dsub, sub, X_Y, x - y)
OPERATION(fmul, dmul, mul, X_Y, (x * y))
OPERATION(fdiv, ddiv, div, X_Y, x / y)
OPERATION(fsqrt, dsqrt, sqrt, X, sqrt(x))
OPERATION(fmaf, fma, fma, X_Y_Z, fma(x, y, z))
NVIDIA(fmaf_ieee, float, X_Y_Z(float), fma(x, y, z))
NVIDIA(frcp, float, X(float), 1 / x)
NVIDIA(drcp, double, X(double), 1 / x)

// A long double holds each of these exactly. The host's own way from an unsigned integer assumes
// the usual mode.
#define TO_REAL(name, From, To) NVIDIA(name, To, X(From), (volatile long double){x})
TO_REAL(double2float, double, float)
TO_REAL(int2float, int32_t, float)
TO_REAL(uint2float, uint32_t, float)
TO_REAL(ll2float, int64_t, float)
TO_REAL(ull2float, uint64_t, float)
TO_REAL(ll2double, int64_t, double)
TO_REAL(ull2double, uint64_t, double)
double STAND_IN(__nv_int2double_rn)(int32_t x) { return x; }
double STAND_IN(__nv_uint2double_rn)(uint32_t x) { return x; }

// What is out of range gives the nearest integer that there is.
#define SATURATED(name, From, To, least, most, round)                                              \
  To STAND_IN(__nv_##name)(From x) {                                                               \
    From whole = round(x);                                                                         \
    return isnan(x)                 ? 0                                                            \
           : whole <= (From)(least) ? (least)                                                      \
           : whole >= (From)(most)  ? (most)                                                       \
                                    : (To)whole;                                                   \
  }
#define TO_INTEGER(name, From, To, least, most)                                                    \
  SATURATED(name##_rn, From, To, least, most, nearbyint)                                           \
  SATURATED(name##_rz, From, To, least, most, trunc)                                               \
  SATURATED(name##_ru, From, To, least, most, ceil)                                                \
  SATURATED(name##_rd, From, To, least, most, floor)
#define TO_INTEGERS(From)                                                                          \
  TO_INTEGER(From##2int, From, int32_t, INT32_MIN, INT32_MAX)                                      \
  TO_INTEGER(From##2uint, From, uint32_t, 0, UINT32_MAX)                                           \
  TO_INTEGER(From##2ll, From, int64_t, INT64_MIN, INT64_MAX)                                       \
  TO_INTEGER(From##2ull, From, uint64_t, 0, UINT64_MAX)
TO_INTEGERS(float)
TO_INTEGERS(double)
