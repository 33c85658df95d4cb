// The library calls libm by names of its own, which the compiler does not turn into intrinsics and
// the program cannot replace.
#pragma once

#include "device/library/library.h"

#define LN2 0.693147180559945309417
#define PI 3.14159265358979323846

double __ferry_asinh(double x), __ferry_atan2(double y, double x), __ferry_cosh(double x);
double __ferry_exp(double x), __ferry_hypot(double x, double y), __ferry_log(double x);
double __ferry_log1p(double x), __ferry_sinh(double x), __ferry_tan(double x);
double __ferry_j0(double x), __ferry_j1(double x), __ferry_y0(double x), __ferry_y1(double x);
void __ferry_sincos(double x, double *sine, double *cosine);

// Defines NAME for programs, and __ferry_NAME for the passes and this library.
#define LIBM(Result, name, parameters, ...)                                                        \
  Result __ferry_##name parameters { __VA_ARGS__; }                                                \
  OVERRIDABLE Result name parameters { __VA_ARGS__; }
