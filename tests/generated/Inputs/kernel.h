// What generated kernels are written with, in C and C++, with OpenMP and without.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned u32;
typedef int i32;
typedef unsigned long u64;
typedef long i64;
typedef __int128 i128;
typedef bool flag;
typedef float f32;
typedef double f64;
typedef float _Complex c32;
typedef double _Complex c64;

typedef struct {
  u8 a, b, c;
} Bytes3;

typedef struct {
  u16 at[7];
} Shorts7;

typedef struct {
  u8 tag;
  f64 sum;
  u32 most;
} Mixed;

// to_T expands a number to a T, and from_T condenses it again. Floating and wide signed types get
// values so small that every sum of them is exact.
#define to_u8(n) ((u8)(n))
#define to_i8(n) ((i8)(n))
#define to_u16(n) ((u16)(n))
#define to_i16(n) ((i16)(n))
#define to_u32(n) (n)
#define to_i32(n) ((i32)((n) % 2001) - 1000)
#define to_u64(n) ((n) * 0x9e3779b97f4a7c15ul)
#define to_i64(n) ((i64)(i32)(n) * 1021)
#define to_i128(n) ((i128)(i32)(n) * (((i128)1 << 70) + 12345))
#define to_flag(n) ((n) % 3 == 1)
#define to_f32(n) ((f32)((i32)((n) % 61) - 30))
#define to_f64(n) ((f64)(i32)(n))

#define from_u8(x) ((u32)(x))
#define from_i8(x) ((u32)(x))
#define from_u16(x) ((u32)(x))
#define from_i16(x) ((u32)(x))
#define from_u32(x) (x)
#define from_i32(x) ((u32)(x))
#define from_u64(x) ((u32)((x) % 4294967291u))
#define from_i64(x) from_u64((u64)(x))
#define from_flag(x) ((u32)(x))
#define from_f32(x) ((u32)(i32)(x))
#define from_f64(x) from_i64((i64)(x))

static inline u32 from_i128(i128 x) { return from_i64(x) + 3 * from_i64(x >> 64); }

static inline c32 to_c32(u32 n) {
  c32 x = to_f32(n);
  __imag__ x = to_f32(n / 61);
  return x;
}
static inline c64 to_c64(u32 n) {
  c64 x = to_f64(n);
  __imag__ x = to_f64(n * 7);
  return x;
}
static inline u32 from_c32(c32 x) { return from_f32(__real__ x) + 1021 * from_f32(__imag__ x); }
static inline u32 from_c64(c64 x) { return from_f64(__real__ x) + 1021 * from_f64(__imag__ x); }

static inline Bytes3 to_Bytes3(u32 n) { return (Bytes3){(u8)n, (u8)(n * 3), (u8)(n / 5)}; }
static inline u32 from_Bytes3(Bytes3 x) { return x.a + 257u * x.b + 65599u * x.c; }
static inline Bytes3 merge_Bytes3(Bytes3 x, Bytes3 y) {
  return (Bytes3){(u8)(x.a + y.a), (u8)(x.b ^ y.b), (u8)(x.c + y.c)};
}

static inline Shorts7 to_Shorts7(u32 n) {
  Shorts7 x;
  for (u32 k = 0; k < 7; k++) x.at[k] = (u16)(n * (2 * k + 1) + k);
  return x;
}
static inline u32 from_Shorts7(Shorts7 x) {
  u32 n = 0;
  for (int k = 0; k < 7; k++) n = n * 31 + x.at[k];
  return n;
}
static inline Shorts7 merge_Shorts7(Shorts7 x, Shorts7 y) {
  for (int k = 0; k < 7; k++) x.at[k] += y.at[k];
  return x;
}

static inline Mixed to_Mixed(u32 n) { return (Mixed){(u8)n, to_f64(n), n * 40503}; }
static inline u32 from_Mixed(Mixed x) { return x.tag + 31 * from_f64(x.sum) + x.most; }
static inline Mixed merge_Mixed(Mixed x, Mixed y) {
  return (Mixed){(u8)(x.tag & y.tag), x.sum + y.sum, x.most > y.most ? x.most : y.most};
}
static inline void start_Mixed(Mixed *x) { *x = (Mixed){255, 0, 0}; }

// clang-format off
#pragma omp declare reduction(merge : Bytes3 : omp_out = merge_Bytes3(omp_out, omp_in)) initializer(omp_priv = {0, 0, 0})
#pragma omp declare reduction(merge : Shorts7 : omp_out = merge_Shorts7(omp_out, omp_in)) initializer(omp_priv = {{0}})
#pragma omp declare reduction(merge : Mixed : omp_out = merge_Mixed(omp_out, omp_in)) initializer(start_Mixed(&omp_priv))
// clang-format on

// clang refuses arrays of variable length in NVIDIA's code. The host's code must lose them too, or
// the two disagree about a kernel's arguments.
#ifdef FOR_NVIDIA
#define AT_RUN_TIME(length) (length)
#else
#define AT_RUN_TIME(length) (zero + (length))
#endif

#define FACTOR(n) ((n) % 3 ? 1 : -1)
#define RARELY(n) ((n) % 37 == 0)

#define FILL(T, array, length, n)                                                                  \
  for (u32 k = 0, base = (n); k < (length); k++) (array)[k] = to_##T(base + k * 40503)
#define DIGEST(T, array, length, digest)                                                           \
  for (u32 k = 0; k < (length); k++) (digest) = (digest) * 31 + from_##T((array)[k])
#define REPORT(T, name, array, length)                                                             \
  do {                                                                                             \
    u32 digest = 0;                                                                                \
    DIGEST(T, array, length, digest);                                                              \
    printf(" %s=%x", #name, digest);                                                               \
  } while (0)

#ifdef __cplusplus
#include <algorithm>
#define MIN std::min
#define MAX std::max
template <class Closure> __attribute__((noinline)) static void invoke(const Closure &closure) {
  closure();
}
#else
#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MAX(a, b) ((a) < (b) ? (b) : (a))
#endif

#ifdef _OPENMP
#include <omp.h>
#define SAVE(x)
#define RESTORE(x)
#else
#define omp_get_team_num() 0
#define omp_get_num_teams() 1
#define omp_get_thread_num() 0
#define omp_get_num_threads() 1
#define SAVE(x)                                                                                    \
  {                                                                                                \
    char saved_##x[sizeof(x)];                                                                     \
    memcpy(saved_##x, &(x), sizeof(x));
#define RESTORE(x)                                                                                 \
  memcpy(&(x), saved_##x, sizeof(x));                                                              \
  }
#endif

enum { OBSERVED_WORDS = 4096, SECONDS_PER_KERNEL = 20 };

// The set of observed values, with a bit for each one's hash.
u32 observed[OBSERVED_WORDS];
#pragma omp declare target(observed)

static inline void observe(u32 value) {
  u32 hash = value * 2654435761u >> 15;
#pragma omp atomic
  observed[hash / 32] |= 1u << hash % 32;
}

typedef struct {
  int index;
  void (*run)(u32 zero);
} Kernel;

// A device's build has no host version of its kernels, so a result shows that the device ran them.
static inline bool is_where_expected(void) {
  int is_on_host = 0;
#ifdef EXPECTS_DEVICE
#pragma omp target map(from : is_on_host)
  is_on_host = omp_is_initial_device();
#endif
  return !is_on_host;
}

static inline void run_kernel(const Kernel *kernel) {
  static volatile u32 zero;
  alarm(SECONDS_PER_KERNEL);
  memset(observed, 0, sizeof observed);
#pragma omp target update to(observed)
  printf("kernel %d", kernel->index);
  kernel->run(zero);
#pragma omp target update from(observed)
  REPORT(u32, observed, observed, OBSERVED_WORDS);
  printf("\n");
  fflush(stdout);
}

// Prints a line for each kernel, from the one whose index is the argument, if there is one.
static inline int run_kernels(const Kernel *kernels, int argc, char **argv) {
  if (!is_where_expected()) return fprintf(stderr, "The host stood in for the device.\n"), 1;
  long first = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  for (; kernels->run; kernels++)
    if (kernels->index >= first) run_kernel(kernels);
  return 0;
}
