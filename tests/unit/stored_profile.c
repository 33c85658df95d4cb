#include "observe/profile/stored/store.h"
#include "observe/profile/stored/timeline.h"
#include "observe/profile/stored/trace.h"
#include "unit.h"

enum { SPAN_LIMIT = 3000, SPAN_TIME = 700, SPAN_SPACING = 1000 };

static void fill(ProfileStore *store, uint64_t span_count) {
  assert_ok(profile_store_open(store, NULL, SPAN_LIMIT));
  assert_non_null(profile_store_add_row(store, &(ProfileTotals){ROW_KERNEL}, "step", "a.c"));
  for (uint64_t i = 0; i < span_count; i++)
    profile_store_add_span(store, ROW_KERNEL, &(ProfileSpan){i * SPAN_SPACING, SPAN_TIME, i, 1});
}

static Bytes bytes_of(const ProfileStore *store) {
  return (Bytes){(const uint8_t *)store->header, store->header->size};
}

static void ten_million_events_take_no_more_room_than_a_few_thousand(void **state) {
  const uint64_t count = 10000000;
  ProfileStore few, many;
  Profile profile;
  fill(&few, SPAN_LIMIT);
  fill(&many, count);
  assert_int_equal(many.room, few.room);
  assert_ok(profile_read(bytes_of(&many), &profile));
  assert_int_equal(profile.spans.count, SPAN_LIMIT);
  for (uint64_t i = 0; i < SPAN_LIMIT; i++)
    assert_int_equal(profile.spans.items[i].bytes, i < SPAN_LIMIT / 2 ? i : count - SPAN_LIMIT + i);
  uint64_t busy = 0;
  for (size_t i = 0; i < PROFILE_BINS; i++) busy += profile.header.busy[ROW_KERNEL][i];
  assert_int_equal(busy, count * SPAN_TIME);
  profile_free(&profile);
  profile_store_close(&few);
  profile_store_close(&many);
}

// Whatever the reader lets through must be safe to use.
static bool is_accepted(Bytes bytes) {
  Profile profile;
  Error *error = profile_read(bytes, &profile);
  if (error) {
    assert_refused(error, ERROR_DAMAGED, "");
    return false;
  }
  FILE *nowhere = fopen("/dev/null", "we");
  assert_ok(trace_write(nowhere, &profile, 1));
  fclose(nowhere);
  profile_free(&profile);
  return true;
}

static void damage_is_refused(void **state) {
  ProfileStore store;
  fill(&store, 3);
  const Bytes whole = bytes_of(&store);
  uint8_t *bytes = (uint8_t *)store.header;
  for (size_t size = 0; size < whole.size; size += 97)
    assert_false(is_accepted((Bytes){bytes, size}));
  for (uint32_t is_sealed = 0; is_sealed < 2; is_sealed++) {
    store.header->is_sealed = is_sealed;
    store.header->checksum = profile_checksum(bytes, whole.size);
    assert_true(is_accepted(whole));
    for (size_t at = 0; at < sizeof(ProfileHeader) + 400; at++) {
      if (at == offsetof(ProfileHeader, busy) + 64) at = sizeof(ProfileHeader);
      bytes[at] ^= 0xc3;
      assert_false(is_accepted(whole) && is_sealed);
      bytes[at] ^= 0xc3;
    }
  }
  store.header->version++;
  assert_refused(profile_read(whole, &(Profile){0}), ERROR_DAMAGED, "has format 2");
  profile_store_close(&store);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ten_million_events_take_no_more_room_than_a_few_thousand),
      cmocka_unit_test(damage_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
