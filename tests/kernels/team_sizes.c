// The size of a team follows num_threads, or else the loop that its threads share. A reduction may
// get fewer teams than it asks for, but only if it cannot tell.
// REQUIRES: grid
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %if !own-runner %{ env LIBOMPTARGET_INFO=16 %run %t 2>&1 | FileCheck %s %}
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include "check.h"

// CHECK: in asks {{.*}} with 2 teams of 3 threads
// CHECK: in asks {{.*}} with 2 teams of 384 threads
static void asks(int half) {
  int sizes[2];
#pragma omp target teams distribute map(from : sizes)
  for (int team = 0; team < 2; team++) {
    int count = 0, again = 0;
#pragma omp parallel num_threads(2 * half + half) reduction(+ : count)
    count++;
#pragma omp parallel num_threads(3 * half) reduction(+ : again)
    again += count;
    sizes[team] = again;
  }
  CHECK_EQUAL(sizes[0], 9 * half * half);
  CHECK_EQUAL(sizes[1], 9 * half * half);
}

#pragma omp begin declare target
__attribute__((noinline)) static int team_size(int asked) {
  int size = 0;
#pragma omp parallel num_threads(asked) reduction(max : size)
  size = omp_get_num_threads();
  return size;
}
#pragma omp end declare target

// CHECK: in asks_twice {{.*}} of 200 threads
static void asks_twice(int few, int many) {
  int sizes[2];
#pragma omp target map(from : sizes)
  sizes[0] = team_size(few), sizes[1] = team_size(many);
  CHECK_EQUAL(sizes[0], few);
  CHECK_EQUAL(sizes[1], many);
}

// CHECK: in asks_and_uses {{.*}} of 200 threads
static void asks_and_uses(int asked) {
  int sums[3];
#pragma omp target teams distribute map(from : sums)
  for (int team = 0; team < 3; team++) {
    int sum = 0;
#pragma omp parallel num_threads(asked) reduction(+ : sum)
    sum += asked;
    sums[team] = sum;
  }
  CHECK_EQUAL(sums[2], asked * asked);
}

static void keeps_its_limit(int asked) {
  int limit = 0, size = 0;
#pragma omp target teams num_teams(1) thread_limit(64) map(limit, size)
  {
    int own = asked;
#pragma omp parallel num_threads(own)
#pragma omp masked
    limit = omp_get_thread_limit(), size = omp_get_num_threads();
  }
  CHECK_EQUAL(limit, 64);
  CHECK_EQUAL(size, asked < 64 ? asked : 64);
}

// CHECK: in shares {{.*}} of {{32|64}} threads
// CHECK: in shares {{.*}} of {{256|1024}} threads
static void shares(int length) {
  long sums[2];
#pragma omp target teams distribute map(from : sums)
  for (int row = 0; row < 2; row++) {
    long sum = row;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < length; i++) sum += i;
    sums[row] = sum;
  }
  CHECK_EQUAL(sums[1], 1 + (long)length * (length - 1) / 2);
}

enum { TEAMS = 5000, THREADS = 64, LENGTH = TEAMS * THREADS / 8 };

// CHECK-NOT: in sums {{.*}} with 5000 teams
// CHECK: in carries {{.*}} with 5000 teams
static void sums(int weight) {
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) num_teams(TEAMS)               \
    thread_limit(THREADS)
  for (int i = 0; i < LENGTH; i++) sum += weight;
  CHECK_EQUAL(sum, LENGTH * weight);
}

static void carries(int weight) {
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) num_teams(TEAMS)               \
    thread_limit(THREADS / 16) firstprivate(weight)
  for (int i = 0; i < TEAMS * THREADS / 16; i++) sum += weight++;
  CHECK_EQUAL(sum, TEAMS * THREADS / 16 * weight);
}

int main(void) {
  asks(1), asks(128);
  asks_twice(5, 200);
  asks_and_uses(200);
  keeps_its_limit(7), keeps_its_limit(500);
  shares(20), shares(5000);
  sums(3), carries(3);
  return verdict();
}
