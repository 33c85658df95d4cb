// Solves Poisson's equation on a cube by conjugate gradients, and checks the answer.
//
//   ferry cc -O3 conjugate_gradient.c -lm -o solver && ./solver [POINTS_PER_SIDE]
//
// It has the shape of most offloaded solvers. The vectors are mapped once, around the whole
// iteration. Each step is a few short kernels, and only the scalars of the dot products travel.
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static const double TOLERANCE = 1e-10; // of the residual, relative to the right-hand side

// out = A in, for the seven-point Laplacian with zero beyond the faces.
static void apply_laplacian(long side, const double *in, double *out) {
  const long row = side, plane = side * side;
#pragma omp target teams distribute parallel for collapse(3)
  for (long z = 0; z < side; z++)
    for (long y = 0; y < side; y++)
      for (long x = 0; x < side; x++) {
        long i = z * plane + y * row + x;
        double neighbours = (x > 0 ? in[i - 1] : 0) + (x < side - 1 ? in[i + 1] : 0) +
                            (y > 0 ? in[i - row] : 0) + (y < side - 1 ? in[i + row] : 0) +
                            (z > 0 ? in[i - plane] : 0) + (z < side - 1 ? in[i + plane] : 0);
        out[i] = 6 * in[i] - neighbours;
      }
}

static double dot(long n, const double *a, const double *b) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (long i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

// y = a x + b y
static void combine(long n, double a, const double *x, double b, double *y) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < n; i++) y[i] = a * x[i] + b * y[i];
}

static double *zeros(long n) {
  double *vector = calloc(n, sizeof *vector);
  if (!vector) {
    fprintf(stderr, "There is no memory for a vector of %ld numbers.\n", n);
    exit(EXIT_FAILURE);
  }
  return vector;
}

// Solves A x = A wanted, from x = 0. Returns the number of steps.
static int solve(long side, const double *wanted, double *x) {
  const long n = side * side * side;
  double *residual = zeros(n), *direction = zeros(n), *image = zeros(n);
  int steps = 0;
#pragma omp target data map(to : wanted[0 : n], direction[0 : n]) map(tofrom : x[0 : n])           \
    map(alloc : residual[0 : n], image[0 : n])
  {
    apply_laplacian(side, wanted, residual);
    double norm = dot(n, residual, residual), previous = INFINITY;
    const double goal = norm * TOLERANCE * TOLERANCE;
    for (; norm > goal && steps < 100 * side; steps++) {
      combine(n, 1, residual, norm / previous, direction);
      apply_laplacian(side, direction, image);
      double length = norm / dot(n, direction, image);
      combine(n, length, direction, 1, x);
      combine(n, -length, image, 1, residual);
      previous = norm;
      norm = dot(n, residual, residual);
    }
  }
  free(residual), free(direction), free(image);
  return steps;
}

static void say_where(void) {
  int on_host = 1, device = -1;
#pragma omp target map(from : on_host, device)
  {
    on_host = omp_is_initial_device();
    device = omp_get_device_num();
  }
  if (on_host)
    puts("Running on the host: no device took the work.");
  else
    printf("Running on device %d of %d.\n", device, omp_get_num_devices());
}

int main(int argc, char **argv) {
  const long side = argc > 1 ? strtol(argv[1], NULL, 10) : 64;
  if (side < 2 || side > 2000) {
    fprintf(stderr, "Usage: %s [POINTS_PER_SIDE, from 2 to 2000]\n", argv[0]);
    return EXIT_FAILURE;
  }
  const long n = side * side * side;
  double *wanted = zeros(n), *x = zeros(n), error = 0;
  for (long i = 0; i < n; i++) wanted[i] = sin(0.001 * (double)i) + (double)(i % 7) / 7;

  say_where();
  double start = omp_get_wtime();
  int steps = solve(side, wanted, x);
  double seconds = omp_get_wtime() - start;

  long wrong = 0;
  for (long i = 0; i < n; i++) {
    wrong += !(fabs(x[i] - wanted[i]) < 1e-5); // written so that a NaN counts
    error = fmax(error, fabs(x[i] - wanted[i]));
  }
  printf("Solved for %ld unknowns in %d steps and %.3f s. The largest error is %.1e.\n", n, steps,
         seconds, error);
  puts(wrong ? "The answer is WRONG." : "The answer is right.");
  free(wanted), free(x);
  return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
