// Ordinary work at many sizes, to see that a runtime's speed does not depend on the yardstick's.
// Plain OpenMP: it knows no runtime. Prints "case microseconds" (the median), or "case WRONG".
// Usage: sweep [LARGEST], the log2 of the most elements (28).
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5 };

static double samples[ROUNDS];
static int status;

static int repeats_for(long bytes) { return bytes < 1L << 20 ? 50 : bytes < 1L << 26 ? 8 : 1; }

// One warm-up round and ROUNDS timed ones of the statement that follows, which moves `bytes`.
#define TIMED(bytes)                                                                               \
  for (int round = -1, repeats = repeats_for(bytes); round < ROUNDS; round++)                      \
    for (double start = omp_get_wtime(), once = 1; once;                                           \
         once = 0, samples[round < 0 ? 0 : round] = (omp_get_wtime() - start) / repeats)           \
      for (int repeat = 0; repeat < repeats; repeat++)

static int by_value(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

static void report(const char *name, int log_size, bool is_right) {
  qsort(samples, ROUNDS, sizeof *samples, by_value);
  if (is_right)
    printf("%s/2^%d %.2f\n", name, log_size, samples[ROUNDS / 2] * 1e6);
  else
    printf("%s/2^%d WRONG\n", name, log_size);
  status |= !is_right;
}

static void *on_device(long bytes) {
  void *memory = omp_target_alloc(bytes, omp_get_default_device());
  if (!memory) exit(2);
  return memory;
}

static void give_back(void *memory) { omp_target_free(memory, omp_get_default_device()); }

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define ON_DEVICE(clauses) PRAGMA(omp target teams distribute parallel for clauses)

// Every 64th element of x is 1, so that the sum is exact in any of the types.
#define VECTOR_CASES(Type)                                                                         \
  static void vectors_of_##Type(int log_size) {                                                    \
    const long n = 1L << log_size, bytes = n * sizeof(Type);                                       \
    Type *x = on_device(bytes), *y = on_device(bytes), sum = 0;                                    \
    long wrong = 0;                                                                                \
    ON_DEVICE(is_device_ptr(x))                                                                    \
    for (long i = 0; i < n; i++) x[i] = i % 64 == 0;                                               \
    TIMED (bytes) {                                                                                \
      ON_DEVICE(is_device_ptr(x, y))                                                               \
      for (long i = 0; i < n; i++) y[i] = 3 * x[i] + 1;                                            \
    }                                                                                              \
    ON_DEVICE(is_device_ptr(y) reduction(+ : wrong))                                               \
    for (long i = 0; i < n; i++) wrong += y[i] != (i % 64 ? 1 : 4);                                \
    report("loop_" #Type, log_size, !wrong);                                                       \
    TIMED (bytes) {                                                                                \
      sum = 0;                                                                                     \
      ON_DEVICE(is_device_ptr(x) reduction(+ : sum))                                               \
      for (int i = 0; i < (int)n; i++) sum += x[i];                                                \
    }                                                                                              \
    report("sum_" #Type, log_size, (long)sum == n / 64);                                           \
    give_back(x), give_back(y);                                                                    \
  }
VECTOR_CASES(double)
VECTOR_CASES(float)
VECTOR_CASES(int)

// The five-point Laplacian of row^2 is 2 everywhere.
static void stencil(int log_size) {
  const int side = 1 << log_size / 2;
  const long bytes = sizeof(double) * side * side;
  double *in = on_device(bytes), *out = on_device(bytes);
  long wrong = 0;
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(in)
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) in[y * side + x] = (double)y * y;
  TIMED (bytes) {
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(in, out)
    for (int y = 1; y < side - 1; y++)
      for (int x = 1; x < side - 1; x++) {
        const double *at = in + y * side + x;
        out[y * side + x] = at[-side] + at[-1] + at[1] + at[side] - 4 * *at;
      }
  }
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(out) reduction(+ : wrong)
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++) wrong += out[y * side + x] != 2;
  report("stencil", log_size, !wrong);
  give_back(in), give_back(out);
}

// Compressed rows of 4 and 12 scattered ones in turn.
static void sparse_product(int log_size) {
  const int entries = 1 << log_size, rows = entries / 8;
  int *starts = on_device((rows + 1L) * sizeof(int)), *columns = on_device(entries * sizeof(int));
  double *values = on_device(entries * sizeof(double)), *x = on_device(rows * sizeof(double));
  double *y = on_device(rows * sizeof(double));
  long wrong = 0;
#pragma omp target teams distribute parallel for is_device_ptr(starts, columns, values, x)
  for (int k = 0; k < entries; k++) {
    columns[k] = (k / 8 + k % 8 * 97) % rows;
    values[k] = 1;
    if (k <= rows) starts[k] = 8 * k - 4 * (k % 2);
    if (k < rows) x[k] = 2;
  }
  TIMED (entries * sizeof(double)) {
#pragma omp target teams distribute parallel for is_device_ptr(starts, columns, values, x, y)
    for (int row = 0; row < rows; row++) {
      double sum = 0;
      for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
      y[row] = sum;
    }
  }
#pragma omp target teams distribute parallel for is_device_ptr(y) reduction(+ : wrong)
  for (int row = 0; row < rows; row++) wrong += y[row] != (row % 2 ? 24 : 8);
  report("sparse_product", log_size, !wrong);
  give_back(starts), give_back(columns), give_back(values), give_back(x), give_back(y);
}

static void copies(int log_bytes) {
  const long bytes = 1L << log_bytes;
  char *data = malloc(bytes);
  if (!data) exit(2);
  for (long i = 0; i < bytes; i++) data[i] = (char)(i + 1);
#pragma omp target data map(alloc : data[0 : bytes])
  {
    TIMED (bytes) {
#pragma omp target update to(data[0 : bytes])
    }
    char seen = 1;
#pragma omp target map(from : seen)
    seen = data[bytes - 1];
    report("upload", log_bytes, seen == (char)bytes);
    memset(data, 0, bytes);
    TIMED (bytes) {
#pragma omp target update from(data[0 : bytes])
    }
  }
  long wrong = 0;
  for (long i = 0; i < bytes; i++) wrong += data[i] != (char)(i + 1);
  report("download", log_bytes, !wrong);
  free(data);
}

int main(int argc, char **argv) {
  int on_host = 1, largest = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 28;
  if (largest < 8 || largest > 28) return puts("Usage: sweep [LARGEST, from 8 to 28]"), 2;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  if (on_host) return puts("no offload: the regions ran on the host"), 2;

  for (int log_size = 8; log_size <= largest; log_size += 4) {
    vectors_of_double(log_size);
    vectors_of_float(log_size);
    vectors_of_int(log_size);
    stencil(log_size);
    sparse_product(log_size);
  }
  for (int log_bytes = 3; log_bytes <= largest + 2; log_bytes += 3) copies(log_bytes);
  return status;
}
