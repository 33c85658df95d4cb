#pragma omp begin declare target
static int weight(int i) {
  if (i % 7 == 0) return 5;
  return 1;
}

int weight_in_part(int i) { return weight(i); }
#pragma omp end declare target
