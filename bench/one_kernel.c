// The least that a program can do on a device, to time it from start to exit. one_kernel.cu is its
// twin.
#include <omp.h>

int main(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host;
}
