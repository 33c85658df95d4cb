// Results that kernels leave in scalars.
#include <stdbool.h>
#include <stdio.h>

enum { N = 100 };
static long total;

int main(void) {
  int a[N], place = -1, largest = 0;
  bool has_negative = false;
  long double mean = 0;
  for (int i = 0; i < N; i++) a[i] = i * 37 % 101 - 1;
#pragma omp target teams distribute parallel for map(tofrom : has_negative)
  for (int i = 0; i < N; i++)
    if (a[i] < 0) has_negative = true;
#pragma omp target map(tofrom : total) map(tofrom : largest)
#pragma omp teams distribute parallel for reduction(+ : total) reduction(max : largest)
  for (int i = 0; i < N; i++) {
    total += a[i];
    if (a[i] > largest) largest = a[i];
  }
#pragma omp target map(to : largest) map(from : place) map(from : mean) nowait
  {
    for (place = 0; a[place] != largest;) place++;
    mean = (long double)total / N;
  }
#pragma omp taskwait
  printf("%d %d %Lg\n", has_negative, place, mean);
  return 0;
}
