// Needs nothing but what clang's own header for -foffload-via-llvm declares.
extern "C" void *llvm_omp_target_alloc_shared(unsigned long size, int device);

struct Mixed {
  char letter;
  double numbers[70];
};

__global__ void add_up(char first, long *sum, Mixed mixed, short last) {
  __scoped_atomic_fetch_add(sum, first + mixed.letter + (long)mixed.numbers[69] + last,
                            __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

int main(int argc, char **) {
  long *sum = (long *)llvm_omp_target_alloc_shared(sizeof *sum, 0);
  Mixed mixed = {20};
  mixed.numbers[69] = 300;
  *sum = 0;
  int threads = argc > 1 ? 5000 : 5;
  add_up<<<3, threads>>>(1, sum, mixed, 4000);
#ifdef CUDART_VERSION
  cudaDeviceSynchronize();
#endif
  return *sum != 15 * 4321;
}
