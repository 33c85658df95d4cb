// See sets_state.c.
#pragma omp declare target
extern int state;
#pragma omp end declare target

int read_state(void) {
  int value;
#pragma omp target map(from : value)
  value = state;
  return value;
}
