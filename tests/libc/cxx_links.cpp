// The checks of the C++ library, and its long double, link for a GPU without being optimized away.
// REQUIRES: nvidia || amd
// RUN: %cxx -O0 -D_GLIBCXX_ASSERTIONS %s -o %t && %run %t
#include "check.h"

#include <array>
#include <random>
#include <vector>

static double sum_for(int i, size_t length) {
  std::array<double, 4> items{1, 2, 3, 4};
  std::vector<double> copies(length, items.at(length));
  std::minstd_rand engine(i + 1);
  return items[length] + copies[i % length] + std::uniform_real_distribution<double>(1, 2)(engine);
}

int main(int argc, char **argv) {
  double sums[8];
#pragma omp target teams distribute parallel for map(from : sums)
  for (int i = 0; i < 8; i++) sums[i] = sum_for(i, argc + 2);
  for (int i = 0; i < 8; i++) CHECK(std::abs(sums[i] - sum_for(i, argc + 2)) < 1e-14);
  return verdict();
}
