#include <cmath>
#include <cstdio>
#include <omp.h>

#pragma omp begin declare target
extern "C" int neighbour(int *slots);

struct Built {
  int value;
  Built() : value((int)std::sqrt(49.0 + omp_get_thread_num())) {}
};
Built built;
#pragma omp end declare target

static int kind_of_device() {
#if defined __NVPTX__
  return 0;
#elif defined __AMDGCN__
  return 1;
#else
  return 2;
#endif
}

int main() {
  static const char *const kinds[] = {"sim", "sim64", "cpu"};
  int slots[45], sum = 0, kind = 0;
  for (int device = 0; device < omp_get_num_devices(); device += 4) {
    double real = 0.5;
#pragma omp target parallel num_threads(45) reduction(+ : sum) map(slots, real, kind) device(device)
    {
      sum += neighbour(slots);
      if (omp_get_thread_num() == 0) {
        real = std::exp(real) + built.value + 0.25;
        kind = kind_of_device();
      }
    }
    std::printf("%s: %d %.3f\n", kinds[kind], sum, real);
    sum = 0;
  }
}
