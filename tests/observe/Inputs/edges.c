// Two ranks share a grid, and each has a kernel for its own edge.
#include <stdlib.h>

int main(void) {
  const char *rank = getenv("PMI_RANK");
  for (int step = 0; step < 10; step++) {
    if (*rank == '0') { // NOLINT(bugprone-branch-clone): each branch is a kernel of its own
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
