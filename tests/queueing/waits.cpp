// What stays queued, and what finds the kernels before it finished.
// RUN: %cxx -O2 %s -o %t && %run %t
// RUN: %run env FERRY_QUEUE=0 %t never
// RUN: %run env LIBOMPTARGET_INFO=16 %t never 2> %t.log
#include "Inputs/brake.h"

#include <algorithm>
#include <chrono>
#include <cmath>

extern "C" void *llvm_omp_target_alloc_host(size_t size, int device);
extern "C" void *llvm_omp_target_alloc_shared(size_t size, int device);

enum { N = 64 };
static int a[N], b[N];
volatile int signal_flag;
double angle = 1;

template <class T> __attribute__((noinline)) void add(T *to, const T *from, T step) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) to[i] = from[i] + step;
}

__attribute__((noinline)) void brake_and_set(int *to) {
#pragma omp target
  brake(), *to = 7;
}

__attribute__((noinline)) void brake_and_throw(bool throws) {
  BRAKING_KERNEL;
  if (throws) throw 1;
}

struct Grid {
  int count;
  int *cells;
};

static void time_loop() {
  int *now = a, *next = b;
#pragma omp target update to(a)
  CHECK_QUEUED(BRAKING_KERNEL; for (int step = 0; step < 9; step++) {
    angle = std::pow(2, step) * std::sin(angle) + std::hypot(std::erfc(angle), 600);
    add(next, now, std::min(step, 4));
    std::swap(now, next);
  });
#pragma omp target update from(now[ : N])
  CHECK_EQUAL(now[N - 1], 26);
}

// Each upload has the value that the host had at the time.
static void small_data() {
  int sum[1] = {0}, term[2], last[1];
#pragma omp target data map(sum)
  CHECK_QUEUED(BRAKING_KERNEL; for (int step = 1; step <= 4; step++) {
    term[0] = step, term[1] = 10 * step, last[0] = 1000 * step;
    _Pragma("omp target map(to : term)") sum[0] += term[0];
    _Pragma("omp target enter data map(alloc : last)");
    _Pragma("omp target update to(last)");
    _Pragma("omp target firstprivate(term)") sum[0] += term[1] + last[0];
    _Pragma("omp target exit data map(delete : last)");
  });
  CHECK_EQUAL(sum[0], 10110);
  CHECK(!is_present(term) && !is_present(last));
}

static void host_observers() {
  auto start = std::chrono::steady_clock::now(), end = start;
  CHECK_WAITS(BRAKING_KERNEL; end = std::chrono::steady_clock::now());
  CHECK(end - start >= std::chrono::milliseconds(SHORT_WATCH / 2) || is_rehearsal);
  CHECK_WAITS(BRAKING_KERNEL; angle = omp_get_wtime());
  CHECK_WAITS(BRAKING_KERNEL; signal_flag = 1);
  CHECK_WAITS(BRAKING_KERNEL; __atomic_store_n(&spare, 1, __ATOMIC_RELEASE));
  CHECK_WAITS(BRAKING_KERNEL; __asm__ volatile(""));
  CHECK_WAITS(try { brake_and_throw(angle > 0); } catch (int){});
  CHECK_QUEUED(try { brake_and_throw(angle < 0); } catch (int){});
  int host = omp_get_initial_device();
  CHECK_WAITS(BRAKING_KERNEL; _Pragma("omp target device(host)") spare++);
}

static void reachable_memory() {
  int *locked = (int *)llvm_omp_target_alloc_host(sizeof(int), 0), seen = *locked = 0;
  int *shared = (int *)llvm_omp_target_alloc_shared(sizeof(int), 0);
  int *on_device = (int *)omp_target_alloc(sizeof(int), 0);
  CHECK_WAITS(brake_and_set(locked); seen = *locked);
  CHECK_EQUAL(seen, 7);
  CHECK_WAITS(brake_and_set(shared));
  CHECK_QUEUED(brake_and_set(on_device));
  CHECK_WAITS(_Pragma("omp target map(from : seen)") brake(), seen = 8);
  static int twin[1] = {5};
  omp_target_associate_ptr(twin, shared, sizeof twin, 0, 0);
  CHECK_WAITS(BRAKING_KERNEL; _Pragma("omp target update to(twin)"); seen = *shared);
  CHECK_EQUAL(seen, 5);
  omp_target_disassociate_ptr(twin, 0);

  uintptr_t number = (uintptr_t)locked;
  CHECK_WAITS(_Pragma("omp target") brake(), *(int *)number = 9);
  Grid grid = {1, locked};
#pragma omp target data map(to : grid)
  CHECK_WAITS(_Pragma("omp target") brake(), *grid.cells = 10);
  grid.cells = a;
#pragma omp target data map(to : grid, grid.cells[ : N])
  CHECK_QUEUED(_Pragma("omp target") brake(), *grid.cells = 11);
  CHECK_WAITS(_Pragma("omp target") brake(), printf("%s", spare < 0 ? "?" : ""));
}

static void other_threads() {
  int counts[2] = {0};
  int seen = 0;
#pragma omp target data map(counts)
#pragma omp parallel num_threads(2)
  {
    int own = omp_get_thread_num();
    for (int step = 0; step < 50; step++) {
#pragma omp target
      counts[own]++;
    }
#pragma omp barrier
#pragma omp target map(tofrom : seen) if (own == 1)
    if (own == 1) seen = counts[0];
  }
  CHECK_EQUAL(seen, 50);
}

// The last holder is another thread, whose copy has to follow the queued kernel.
static void *leave(void *unused) {
  while (!__atomic_load_n(&has_gone_on, __ATOMIC_RELAXED)) usleep(100);
  set_brake(1);
#pragma omp target exit data map(from : b)
  return NULL;
}

static void copy_by_another() {
  pthread_t thread;
  set_brake(has_gone_on = b[0] = 0);
#pragma omp target enter data map(to : b)
  pthread_create(&thread, NULL, leave, NULL);
#pragma omp target map(b)
  {
    brake();
    for (int i = 0; i < 300000; i++) __atomic_fetch_add(b, 1, __ATOMIC_RELAXED);
  }
  has_gone_on = 1;
#pragma omp target update from(spare)
  pthread_join(thread, NULL);
  CHECK_EQUAL(b[0], 300000);
}

static void all_cases() {
#pragma omp target data map(to : a, b)
  {
    time_loop();
    small_data();
    host_observers();
    reachable_memory();
  }
  other_threads();
  copy_by_another();
}

int main(int argc, char **argv) {
  for (int round = 0; round < 2; round++, is_rehearsal = 0) {
    GOES_ON_AFTER(argc == 1, BRAKING_KERNEL);
    if (argc == 1) all_cases();
  }
  return verdict();
}
