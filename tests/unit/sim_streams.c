// A missing wait shows on the simulators' streams, and one that is there always holds.
#include "backend/backend.h"
#include "base/options.h"
#include "unit.h"

#include <unistd.h>

enum { TRIES = 40 };

static const Backend *const sim = &sim_backend;
static BackendDevice *device;
static BackendStream *first, *second;
static uintptr_t produced, consumed; // a page-locked byte each

static void skip_if_races_are_reported(void) {
#ifdef __SANITIZE_THREAD__
  skip();
#endif
}

static uint8_t byte_at(uintptr_t address) {
  return __atomic_load_n((uint8_t *)address, __ATOMIC_RELAXED);
}

// The host waits for both streams, in the order in which it used them.
static bool is_handed_over(BackendEvent *event, int byte) {
  assert_ok(sim->fill(device, first, produced, (uint8_t)byte, 1));
  if (event) assert_ok(sim->record(device, first, event));
  if (event) assert_ok(sim->order_after(device, second, event));
  assert_ok(sim->copy_on_device(device, second, consumed, produced, 1));
  assert_ok(sim->wait(device, first));
  assert_ok(sim->wait(device, second));
  return byte_at(consumed) == byte;
}

static void work_is_put_off_but_needs_no_wait(void **state) {
  skip_if_races_are_reported();
  unsigned late = 0;
  for (int byte = 1; byte <= TRIES; byte++) {
    assert_ok(sim->fill(device, first, produced, (uint8_t)byte, 1));
    late += byte_at(produced) != byte;
    while (byte_at(produced) != byte) usleep(100);
  }
  assert_ok(sim->wait(device, first));
  assert_true(late > 0);
}

static void a_seed_shows_a_missing_event(void **state) {
  skip_if_races_are_reported();
  unsigned missed = 0;
  options.sim_seed = 1;
  for (int byte = 101; byte <= 100 + TRIES; byte++) missed += !is_handed_over(NULL, byte);
  options.sim_seed = 0;
  assert_true(missed > 0);
}

static void an_event_holds_under_any_delays(void **state) {
  BackendEvent *event;
  assert_ok(sim->create_event(device, &event));
  options.sim_seed = 1;
  for (int byte = 1; byte <= TRIES; byte++) assert_true(is_handed_over(event, byte));
  options.sim_seed = 0;
}

static void timed_events_tell_the_time_between(void **state) {
  BackendEvent *events[2];
  uint64_t nanoseconds = 0;
  for (int i = 0; i < 2; i++) assert_ok(sim->create_timed_event(device, &events[i]));
  assert_ok(sim->record(device, first, events[0]));
  usleep(5000);
  assert_ok(sim->fill(device, first, produced, 0, 1));
  assert_ok(sim->record(device, first, events[1]));
  for (bool is_reached = false; !is_reached;)
    assert_ok(sim->query_event(device, events[1], &is_reached));
  assert_ok(sim->time_between(device, events[0], events[1], &nanoseconds));
  assert_true(nanoseconds >= 5000000);
}

static int open_device(void **state) {
  assert_ok(sim->open(0, &(DeviceLimits){0}, &device));
  assert_ok(sim->create_stream(device, &first));
  assert_ok(sim->create_stream(device, &second));
  assert_ok(sim->allocate(device, MEMORY_HOST, 1, &produced));
  assert_ok(sim->allocate(device, MEMORY_HOST, 1, &consumed));
  *(uint8_t *)produced = 0;
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(work_is_put_off_but_needs_no_wait),
      cmocka_unit_test(a_seed_shows_a_missing_event),
      cmocka_unit_test(an_event_holds_under_any_delays),
      cmocka_unit_test(timed_events_tell_the_time_between),
  };
  options_load(error_free);
  return cmocka_run_group_tests(tests, open_device, NULL);
}
