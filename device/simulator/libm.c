// NVIDIA's libdevice and AMD's OCML, on the host's libm. Its type-generic macros choose between
// float and double.
#include "device/simulator/stand_in.h"

#include <stdlib.h>
#include <tgmath.h>

// Parameters, for a floating type.
#define X(T) (T x)
#define X_Y(T) (T x, T y)
#define X_Y_Z(T) (T x, T y, T z)
#define X_Y_Z_W(T) (T x, T y, T z, T w)
#define X_N(T) (T x, int n)
#define N_X(T) (int n, T x)
#define X_WHOLE(T) (T x, T * whole)
#define X_EXPONENT(T) (T x, int *exponent)
#define X_Y_QUOTIENT(T) (T x, T y, int *quotient)

// Defines each vendor's function for each type.
#define TYPED(nvidia, amd, Double, Float, PARAMETERS, value)                                       \
  Double STAND_IN(__nv_##nvidia) PARAMETERS(double) { return (Double)(value); }                    \
  Float STAND_IN(__nv_##nvidia##f) PARAMETERS(float) { return (Float)(value); }                    \
  Double STAND_IN(__ocml_##amd##_f64) PARAMETERS(double) { return (Double)(value); }               \
  Float STAND_IN(__ocml_##amd##_f32) PARAMETERS(float) { return (Float)(value); }
#define NAMED(nvidia, amd, PARAMETERS, value) TYPED(nvidia, amd, double, float, PARAMETERS, value)
#define REAL(name, PARAMETERS, value) TYPED(name, name, double, float, PARAMETERS, value)
#define UNARY(name) REAL(name, X, name(x))
#define BINARY(name) REAL(name, X_Y, name(x, y))
#define INTEGER(name, Type) TYPED(name, name, Type, Type, X, name(x))

// clang-format off
UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh)
UNARY(cos) UNARY(cosh) UNARY(sin) UNARY(sinh) UNARY(tan) UNARY(tanh)
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb)
UNARY(ceil) UNARY(floor) UNARY(nearbyint) UNARY(rint) UNARY(round) UNARY(trunc)
UNARY(cbrt) UNARY(sqrt) UNARY(fabs) UNARY(erf) UNARY(erfc) UNARY(lgamma) UNARY(tgamma)
UNARY(j0) UNARY(j1) UNARY(y0) UNARY(y1)
BINARY(atan2) BINARY(copysign) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(hypot)
BINARY(nextafter) BINARY(pow) BINARY(remainder)
INTEGER(ilogb, int) INTEGER(llrint, long long) INTEGER(llround, long long)

REAL(fma, X_Y_Z, fma(x, y, z))
REAL(ldexp, X_N, ldexp(x, n))
REAL(scalbn, X_N, scalbn(x, n))
REAL(scalb, X_Y, scalb(x, y))
REAL(jn, N_X, jn(n, x))
REAL(yn, N_X, yn(n, x))
REAL(modf, X_WHOLE, (*whole = trunc(x), copysign(isinf(x) ? 0 : x - *whole, x)))
REAL(frexp, X_EXPONENT, frexp(x, exponent))
REAL(remquo, X_Y_QUOTIENT, remquo(x, y, quotient))
REAL(rsqrt, X, 1 / sqrt(x))
REAL(rcbrt, X, 1 / cbrt(x))
REAL(rhypot, X_Y, 1 / hypot(x, y))
REAL(sinpi, X, sin(M_PI * remainder(x, 2)))
REAL(cospi, X, cos(M_PI * remainder(x, 2)))
NAMED(powi, pown, X_N, pow(x, n))
NAMED(normcdf, ncdf, X, erfc(-x * M_SQRT1_2) / 2)
NAMED(norm3d, len3, X_Y_Z, hypot(hypot(x, y), z))
NAMED(norm4d, len4, X_Y_Z_W, hypot(hypot(x, y), hypot(z, w)))
NAMED(rnorm3d, rlen3, X_Y_Z, 1 / hypot(hypot(x, y), z))
NAMED(rnorm4d, rlen4, X_Y_Z_W, 1 / hypot(hypot(x, y), hypot(z, w)))

#define CLASS(name, nvidia_double, nvidia_float)                                                   \
  int STAND_IN(__nv_##nvidia_double)(double x) { return name(x) != 0; }                            \
  int STAND_IN(__nv_##nvidia_float)(float x) { return name(x) != 0; }                              \
  int STAND_IN(__ocml_##name##_f64)(double x) { return name(x) != 0; }                             \
  int STAND_IN(__ocml_##name##_f32)(float x) { return name(x) != 0; }
CLASS(isfinite, isfinited, finitef) CLASS(isinf, isinfd, isinff)
CLASS(isnan, isnand, isnanf) CLASS(signbit, signbitd, signbitf)

#define SINE_AND_COSINE(nvidia, amd, T, angle)                                                     \
  void STAND_IN(__nv_##nvidia)(T x, T * sine, T * cosine) {                                        \
    *sine = (T)sin(angle);                                                                         \
    *cosine = (T)cos(angle);                                                                       \
  }                                                                                                \
  T STAND_IN(__ocml_##amd)(T x, T * cosine) {                                                      \
    *cosine = (T)cos(angle);                                                                       \
    return (T)sin(angle);                                                                          \
  }
SINE_AND_COSINE(sincos, sincos_f64, double, x)
SINE_AND_COSINE(sincosf, sincos_f32, float, x)
SINE_AND_COSINE(fast_sincosf, native_sincos_f32, float, x)
SINE_AND_COSINE(sincospi, sincospi_f64, double, M_PI * remainder(x, 2))
SINE_AND_COSINE(sincospif, sincospi_f32, float, M_PI * remainder(x, 2))

// What -ffast-math selects.
#define FAST(name)                                                                                 \
  float STAND_IN(__nv_fast_##name##f)(float x) { return name(x); }                                 \
  float STAND_IN(__ocml_native_##name##_f32)(float x) { return name(x); }
FAST(sin) FAST(cos) FAST(tan) FAST(exp) FAST(exp10) FAST(log) FAST(log2) FAST(log10) FAST(sqrt)
float STAND_IN(__nv_fast_powf)(float x, float y) { return pow(x, y); }
// clang-format on
float STAND_IN(__nv_fast_fdividef)(float x, float y) { return x / y; }

// clang's headers for NVIDIA take these from libdevice too.
double STAND_IN(__nv_nan)(const char *tag) { return NAN; }
float STAND_IN(__nv_nanf)(const char *tag) { return NAN; }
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

// Conversions, in each direction of rounding.
#define ROUNDED(name, From, To)                                                                    \
  To STAND_IN(__nv_##name##_rn)(From x) { return (To)nearbyint(x); }                               \
  To STAND_IN(__nv_##name##_rz)(From x) { return (To)x; }                                          \
  To STAND_IN(__nv_##name##_ru)(From x) { return (To)ceil(x); }                                    \
  To STAND_IN(__nv_##name##_rd)(From x) { return (To)floor(x); }
ROUNDED(float2int, float, int)
ROUNDED(float2ll, float, long long)
ROUNDED(double2int, double, int)
ROUNDED(double2ll, double, long long)

#define SAME_BITS(name, From, To)                                                                  \
  To STAND_IN(__nv_##name)(From x) { return __builtin_bit_cast(To, x); }
SAME_BITS(float_as_int, float, int)
SAME_BITS(float_as_uint, float, unsigned)
SAME_BITS(int_as_float, int, float)
SAME_BITS(uint_as_float, unsigned, float)
SAME_BITS(double_as_longlong, double, long long)
SAME_BITS(longlong_as_double, long long, double)
