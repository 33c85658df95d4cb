#include <math.h>

int main(int argc, char **argv) {
  double x = argc;
#pragma omp target map(x)
  x = sin(x);
  return x > 1;
}
