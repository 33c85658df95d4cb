// With no header, nothing of clang's stands between these calls and the link.
float sinf(float x);
double cbrt(double x), remquo(double x, double y, int *quotient);
void sincos(double x, double *sine, double *cosine);

#pragma omp declare target
double by_hand(int which, double x) {
  double (*volatile root)(double) = cbrt, sine, cosine;
  int quotient;
  if (which == 0) return sinf((float)x);
  if (which == 1) return root(x);
  if (which == 2) return remquo(x, 0.7, &quotient) + quotient;
  sincos(x, &sine, &cosine);
  return sine + 2 * cosine;
}
#pragma omp end declare target
