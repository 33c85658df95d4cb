#include "event/resend.h"
#include "unit.h"

enum { STEPS = 200 };

static Resends resends = {.lock = LOCK(RESENDS)};
static char data[1 << 16];

// Uploads `size` bytes in each step, and counts the needless ones of `kind`.
static unsigned count(ResendKind kind, size_t size, void (*between)(ResendRange range)) {
  static uintptr_t fresh_destination;
  const ResendRange range = {++fresh_destination, data, size};
  unsigned times = 0;
  for (int step = 0; step < STEPS; step++) {
    Resend resend = resends_note_upload(&resends, range);
    assert_true(resend.kind == RESEND_NONE || resend.kind == kind);
    times += resend.times;
    between(range);
  }
  return times;
}

static void do_nothing(ResendRange range) {}
static void change_an_unsampled_byte(ResendRange range) { data[100]++; }

static void bring_back_a_result(ResendRange range) {
  data[0]++;
  resends_note_download(&resends, range);
}

static void bring_back_and_reset(ResendRange range) {
  bring_back_a_result(range);
  data[0]--;
}

static void bring_back_and_change(ResendRange range) {
  bring_back_a_result(range);
  change_an_unsampled_byte(range);
}

static void needless_uploads_are_counted_and_no_others(void **state) {
  for (int variant = 0; variant < 4; variant++) {
    size_t size = variant % 2 ? sizeof data : 101;
    resends.is_exact = variant / 2;
    assert_int_equal(count(RESEND_UNCHANGED, size, do_nothing), STEPS - 1);
    assert_int_equal(count(RESEND_ROUND_TRIP, size, bring_back_a_result), STEPS - 1);
    assert_int_equal(count(RESEND_NONE, size, change_an_unsampled_byte), 0);
    assert_int_equal(count(RESEND_NONE, size, bring_back_and_reset), 0);
    assert_int_equal(count(RESEND_NONE, size, bring_back_and_change), 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(needless_uploads_are_counted_and_no_others)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
