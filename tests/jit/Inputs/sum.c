#include <omp.h>
#include <stdio.h>

int offset = 7;
#pragma omp declare target(offset)

int main(int argc, char **argv) {
  double sum = 0;
  int on_host = 1;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 1000; i++) sum += i * argc % 10;
#pragma omp target map(sum, on_host)
  {
    on_host = omp_is_initial_device();
    sum += offset * 1000000;
  }
  printf("%.0f on the %s\n", sum, on_host ? "host" : "device");
  return sum != 7004500 || on_host;
}
