// Says where its one target region ran.
#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  printf("ran on the %s, with %d devices\n", on_host ? "host" : "device", omp_get_num_devices());
}
