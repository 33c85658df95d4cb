#include <omp.h>

int plain_part(int device) {
  int on_host = 0;
#pragma omp target device(device) map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host;
}
