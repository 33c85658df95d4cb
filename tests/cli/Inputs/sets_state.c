// With reads_state.c: a device variable that kernels of two files share.
#include <omp.h>
#include <stdio.h>

int state;
#pragma omp declare target(state)
int read_state(void);

int main(void) {
#pragma omp target
  state = 42;
  printf("%d, with %d devices\n", read_state(), omp_get_num_devices());
}
