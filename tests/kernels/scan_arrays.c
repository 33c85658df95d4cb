// Scans of whole arrays and of sections of constant length.
// RUN: %cc -O2 -Wno-pass-failed %s -o %t && %run %t
#include "check.h"

enum { N = 9 };

// For AMD, clang's front end crashes on this.
static void logical_on_host(void) {
  int all[2] = {1, 1}, seen[N];
#pragma omp parallel for reduction(inscan, && : all)
  for (int i = 0; i < N; i++) {
    all[1] = all[1] && i != 4;
#pragma omp scan inclusive(all)
    seen[i] = all[1];
  }
  CHECK(all[0] && !all[1] && seen[3] && !seen[4]);
}

int main(void) {
  logical_on_host();
  short sums[3] = {-1, -2, -3}, sums_seen[N];
  unsigned char most[2] = {200, 0}, most_seen[N];
  float products[4] = {1, 2, 3, 4};
#pragma omp target
#pragma omp parallel for reduction(inscan, + : sums) reduction(inscan, max : most)                 \
    reduction(inscan, * : products[1 : 2])
  for (int i = 0; i < N; i++) {
    sums_seen[i] = sums[2], most_seen[i] = most[0];
#pragma omp scan exclusive(sums, most, products[1 : 2])
    sums[2] -= 10, products[2] *= 2;
    if (30 * i > most[0]) most[0] = (unsigned char)(30 * i);
  }
  CHECK(sums[0] == -1 && sums[2] == -93 && sums_seen[0] == -3 && sums_seen[8] == -83);
  CHECK(most[0] == 240 && most[1] == 0 && most_seen[1] == 200 && most_seen[8] == 210);
  CHECK(products[0] == 1 && products[1] == 2 && products[2] == 3 * 512 && products[3] == 4);

  int lanes[2] = {5, 6}, lanes_seen[N];
#pragma omp target
#pragma omp simd reduction(inscan, + : lanes)
  for (int i = 0; i < N; i++) {
    lanes[1] += 2;
#pragma omp scan inclusive(lanes)
    lanes_seen[i] = lanes[1];
  }
  CHECK(lanes[0] == 5 && lanes[1] == 24 && lanes_seen[0] == 8 && lanes_seen[8] == 24);
  return verdict();
}
