// Two ranks share a grid, and each has a kernel for its own edge.
#include <stdlib.h>

int main(void) {
  const char *rank = getenv("PMI_RANK");
  for (int step = 0; step < 10; step++) {
    if (*rank == '0') {
#pragma omp target
      {
      }
    } else {
#pragma omp target
      {
      }
    }
  }
}
