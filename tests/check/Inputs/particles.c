// A struct with a mapper, in unstructured data constructs.
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int count;
  double *places;
} Swarm;

#pragma omp declare mapper(Swarm s) map(tofrom : s) map(tofrom : s.places[0 : s.count])

int main(void) {
  Swarm swarm = {20, malloc(20 * sizeof(double))};
  double pushes[20], energy = 1;
  for (int i = 0; i < 20; i++) swarm.places[i] = pushes[i] = i + 1;
#pragma omp target enter data map(to : swarm)
#pragma omp target map(to : pushes[0 : 20]) map(tofrom : energy)
  for (int i = 0; i < swarm.count; i++) energy += swarm.places[i] += pushes[i];
#pragma omp target exit data map(from : swarm)
  printf("%g %g %g\n", energy, swarm.places[0], swarm.places[19]);
  free(swarm.places);
  return 0;
}
