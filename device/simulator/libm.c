// NVIDIA's libdevice and AMD's OCML, on the host's libm. Its type-generic macros choose between
// float and double.
#include "device/simulator/special.h"
#include "device/simulator/stand_in.h"

#include <tgmath.h>

// Parameters, for a floating type.
#define X(T) (T x)
#define X_Y(T) (T x, T y)
#define X_Y_Z(T) (T x, T y, T z)
#define X_Y_Z_W(T) (T x, T y, T z, T w)
#define X_N(T) (T x, int n)
#define N_X(T) (int n, T x)
#define N_VECTOR(T) (int n, const T *vector)
#define X_WHOLE(T) (T x, T * whole)
#define X_EXPONENT(T) (T x, int *exponent)
#define X_Y_QUOTIENT(T) (T x, T y, int *quotient)

#define LENGTH(n, vector)                                                                          \
  __extension__({                                                                                  \
    long double length = 0;                                                                        \
    for (int i = 0; i < (n); i++) length = hypot(length, (vector)[i]);                             \
    length;                                                                                        \
  })

// Defines each vendor's function for each type.
#define TYPED(nvidia, amd, Double, Float, PARAMETERS, value)                                       \
  Double STAND_IN(__nv_##nvidia) PARAMETERS(double) { return (Double)(value); }                    \
  Float STAND_IN(__nv_##nvidia##f) PARAMETERS(float) { return (Float)(value); }                    \
  Double STAND_IN(__ocml_##amd##_f64) PARAMETERS(double) { return (Double)(value); }               \
  Float STAND_IN(__ocml_##amd##_f32) PARAMETERS(float) { return (Float)(value); }
#define NAMED(nvidia, amd, PARAMETERS, value) TYPED(nvidia, amd, double, float, PARAMETERS, value)
#define REAL(name, PARAMETERS, value) TYPED(name, name, double, float, PARAMETERS, value)
#define ONLY_NVIDIA(name, Double, Float, PARAMETERS, value)                                        \
  Double STAND_IN(__nv_##name) PARAMETERS(double) { return (Double)(value); }                      \
  Float STAND_IN(__nv_##name##f) PARAMETERS(float) { return (Float)(value); }
#define UNARY(name) REAL(name, X, name(x))
#define BINARY(name) REAL(name, X_Y, name(x, y))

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
TYPED(ilogb, ilogb, int, int, X, ilogb(x))
ONLY_NVIDIA(llrint, long long, long long, X, llrint(x))
ONLY_NVIDIA(llround, long long, long long, X, llround(x))

REAL(fma, X_Y_Z, fma(x, y, z))
REAL(ldexp, X_N, ldexp(x, n))
REAL(scalbn, X_N, scalbn(x, n))
double STAND_IN(__ocml_scalb_f64)(double x, double y) { return scalb(x, y); }
float STAND_IN(__ocml_scalb_f32)(float x, float y) { return scalbf(x, y); }
ONLY_NVIDIA(jn, double, float, N_X, jn(n, x))
ONLY_NVIDIA(yn, double, float, N_X, yn(n, x))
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
NAMED(normcdfinv, ncdfinv, X, -M_SQRT2 * inverse_erfc(2.0L * x))
REAL(erfinv, X, inverse_erf(x))
REAL(erfcinv, X, inverse_erfc(x))
REAL(erfcx, X, scaled_erfc(x))
NAMED(cyl_bessel_i0, i0, X, modified_bessel(0, x))
NAMED(cyl_bessel_i1, i1, X, modified_bessel(1, x))
ONLY_NVIDIA(norm, double, float, N_VECTOR, LENGTH(n, vector))
ONLY_NVIDIA(rnorm, double, float, N_VECTOR, 1 / LENGTH(n, vector))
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
SINE_AND_COSINE(sincospi, sincospi_f64, double, M_PI * remainder(x, 2))
SINE_AND_COSINE(sincospif, sincospi_f32, float, M_PI * remainder(x, 2))

// What -ffast-math selects.
#define FAST(name)                                                                                 \
  float STAND_IN(__nv_fast_##name##f)(float x) { return name(x); }                                 \
  float STAND_IN(__ocml_native_##name##_f32)(float x) { return name(x); }
FAST(sin) FAST(cos) FAST(exp) FAST(exp10) FAST(log) FAST(log2) FAST(log10)
float STAND_IN(__ocml_native_sqrt_f32)(float x) { return sqrt(x); }
float STAND_IN(__nv_fast_tanf)(float x) { return tan(x); }
float STAND_IN(__nv_fast_tanhf)(float x) { return tanh(x); }
float STAND_IN(__nv_fast_powf)(float x, float y) { return pow(x, y); }
// clang-format on
void STAND_IN(__nv_fast_sincosf)(float x, float *sine, float *cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}
float STAND_IN(__nv_fast_fdividef)(float x, float y) { return x / y; }

double STAND_IN(__nv_nan)(const char *tag) { return NAN; }
float STAND_IN(__nv_nanf)(const char *tag) { return NAN; }
float STAND_IN(__nv_saturatef)(float x) { return fmin(fmax(x, 0.0f), 1.0f); }
float STAND_IN(__nv_frsqrt_rn)(float x) { return (float)(1 / sqrt((long double)x)); }

#ifdef __FLT16_MAX__
_Float16 STAND_IN(__ocml_pown_f16)(_Float16 x, int n) { return (_Float16)pow((double)x, n); }
uint16_t STAND_IN(__nv_float2half_rn)(float x) { return __builtin_bit_cast(uint16_t, (_Float16)x); }
float STAND_IN(__nv_half2float)(uint16_t x) { return __builtin_bit_cast(_Float16, x); }
#endif
