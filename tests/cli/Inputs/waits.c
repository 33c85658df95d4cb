// Only Ferry's passes keep this load volatile.
void wait_for_ever(void) {
  volatile int flag = 0;
#pragma omp parallel
  while (!flag) {
  }
}
