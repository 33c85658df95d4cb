// The other side of language/with_c.f90.
#include <complex.h>

#pragma omp begin declare target
float _Complex halved(float _Complex z);

double _Complex combined(double _Complex z, float _Complex w) { return z * halved(w); }

long last_letter_(const char *text, const int *offset, long length) {
  return text[length - 1] + *offset;
}
#pragma omp end declare target
