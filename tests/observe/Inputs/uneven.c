// Rank 1 has three times the work of the others.
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  const char *rank = getenv("PMI_RANK");
  for (int step = 0; step < (rank && strcmp(rank, "1") == 0 ? 12 : 4); step++) {
#pragma omp target teams num_teams(2) thread_limit(64)
    {
    }
  }
  return argc > 1;
}
