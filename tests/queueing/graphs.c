// Launches that repeat become graphs, whatever changes from one to the next.
// RUN: %cc -O2 %s -o %t && %run %t
#include "Inputs/brake.h"

enum { N = 8, STEPS = 700 };
static unsigned a[N], b[N];

// Each loop runs on the host too, where the directives do nothing.
static void swapped(int device) {
  unsigned *now = a, *next = b;
  for (int step = 0; step < STEPS; step++) {
#pragma omp target teams distribute parallel for thread_limit(N) device(device)
    for (int i = 0; i < N; i++) next[i] = 3 * now[(i + 1) % N] + step;
    unsigned *old = now;
    now = next, next = old;
  }
}

static void changing_grids(int device) {
  for (int step = 0; step < STEPS; step++) {
#pragma omp target teams distribute num_teams(1 + step % 2) thread_limit(1) device(device)
    for (int i = 0; i < N; i++) a[i] = 5 * a[i] + b[i];
    if (step % 7 == 0 && step < STEPS / 2) continue;
#pragma omp target device(device)
    b[step % N] ^= a[0];
  }
}

static void small_copies(int device) {
  for (int step = 0; step < STEPS; step++) {
    unsigned terms[3] = {step, 2 * step, 7}, sum = step;
#pragma omp target map(to : terms) device(device)
    a[step % N] += terms[step % 3];
    if (step % 2) continue;
#pragma omp target map(sum) device(device)
    sum += a[1];
    b[0] = sum;
#pragma omp target update to(b[ : 1]) device(device)
#pragma omp target firstprivate(terms) device(device)
    a[2] = 3 * a[2] + b[0] + terms[1];
  }
}

static unsigned outcome(void (*loop)(int), int device) {
  unsigned hash = 0;
  for (int i = 0; i < N; i++) a[i] = i, b[i] = 9 - i;
#pragma omp target data map(a, b) device(device)
  loop(device);
  for (int i = 0; i < N; i++) hash = 31 * hash + a[i] + 7 * b[i];
  return hash;
}

static void check_loop(void (*loop)(int)) {
  CHECK_EQUAL(outcome(loop, 0), outcome(loop, omp_get_initial_device()));
}

// The host computes until the thread has seen the last kernel's work, or for some seconds.
static int is_seen;

static void *look_for_work(void *unused) {
  for (unsigned value = 0; value != 3; usleep(200))
    omp_target_memcpy(&value, omp_get_mapped_ptr(a, 0), sizeof value, 0, 0,
                      omp_get_initial_device(), 0);
  __atomic_store_n(&is_seen, 1, __ATOMIC_RELAXED);
  return NULL;
}

// The store keeps the compiler from reading the flag only once.
__attribute__((noinline)) long compute(const int *flag, int *scratch) {
  long turns = 0;
  while (turns < 10000000000 && !*flag) scratch[turns++ & 1]++;
  return turns;
}

static void held_launches_start(void) {
  pthread_t thread;
  a[0] = 0;
#pragma omp target data map(a)
  {
    pthread_create(&thread, NULL, look_for_work, NULL);
    for (int step = 0; step < 3; step++) {
#pragma omp target
      a[0]++;
    }
    long turns = compute(&is_seen, (int *)b);
#pragma omp target
    a[1] = turns < 10000000000;
    pthread_join(thread, NULL);
  }
  CHECK_EQUAL(a[1], 1);
}

// The host runs ahead of the device, but only so far. A whole run of launches takes about 6 MiB,
// if the device gets no turn meanwhile, and all of these would take twelve times that.
static void memory_stays_bounded(void) {
  enum { LAUNCHES = 100000 };
  long before = resident_bytes();
  a[0] = 0;
#pragma omp target data map(a)
  for (int step = 0; step < LAUNCHES; step++) {
#pragma omp target
    a[0]++;
  }
  CHECK_EQUAL(a[0], LAUNCHES);
  CHECK(resident_bytes() - before < 12 << 20);
}

int main(void) {
  check_loop(swapped);
  held_launches_start();
  check_loop(changing_grids);
  check_loop(small_copies);
  memory_stays_bounded();
  return verdict();
}
