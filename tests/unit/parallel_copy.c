// Medium copies through several lanes, on a machine that seems to have the processors for them.
#include "runtime/stream/parallel_copy.h"

#include "base/options.h"
#include "unit.h"

#include <sched.h>

enum { PROCESSORS = 4, ROOM = 5 * MIB };

static const Backend *const sim = &sim_backend;
static ParallelCopy *copy;
static uintptr_t on_device;

// Takes the place of the C library's.
int sched_getaffinity(pid_t thread, size_t size, cpu_set_t *mask) {
  CPU_ZERO_S(size, mask);
  for (int i = 0; i < PROCESSORS; i++) CPU_SET_S(i, size, mask);
  return 0;
}

static void medium_copies_suit_once_they_have_come_often(void **state) {
  assert_false(parallel_copy_suits(copy, 4 * MIB));
  for (int i = 0; i < 32; i++) parallel_copy_suits(copy, 4 * MIB);
  assert_true(parallel_copy_suits(copy, 4 * MIB));
  assert_false(parallel_copy_suits(copy, 1 * MIB));
}

static void odd_sizes_and_places_arrive_exactly(void **state) {
  static uint8_t sent[ROOM], received[ROOM];
  unsigned seed = 1;
  for (size_t i = 0; i < ROOM; i++) sent[i] = (uint8_t)(i % 251 + 1);
  for (int round = 0; round < 8; round++) {
    size_t size = 2 * MIB + random_below(&seed, 2 * MIB), from = random_below(&seed, 100);
    size_t to = 1 + random_below(&seed, 100);
    uintptr_t place = on_device + random_below(&seed, 100);
    memset(received, 0, ROOM);
    assert_ok(parallel_copy_run(copy, TO_DEVICE, &(Piece){place, sent + from, size}));
    assert_ok(parallel_copy_run(copy, TO_HOST, &(Piece){place, received + to, size}));
    assert_true(memcmp(received + to, sent + from, size) == 0);
    assert_true(!received[to - 1] && !received[to + size]);
  }
}

static int open_device(void **state) {
  BackendDevice *device;
  options.copy_threads = PROCESSORS;
  assert_ok(sim->open(0, &(DeviceLimits){0}, &device));
  assert_ok(sim->allocate(device, MEMORY_DEVICE, ROOM, &on_device));
  assert_ok(parallel_copy_create(sim, device, &copy));
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(medium_copies_suit_once_they_have_come_often),
      cmocka_unit_test(odd_sizes_and_places_arrive_exactly),
  };
  return cmocka_run_group_tests(tests, open_device, NULL);
}
