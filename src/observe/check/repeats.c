#include "observe/check/repeats.h"

#include "base/hash.h"
#include "base/range_tree.h"
#include "event/resend.h"
#include "observe/check/findings/phrases.h"
#include "observe/check/records/state.h"

#include <stdlib.h>

// Less than any of these is not worth a change to the program.
enum { LEAST_SIZE = 1 * KIB, LEAST_REPEATS = 8, LEAST_WASTE = 64 * KIB };

static Resends *resends;
static RangeTree streaks; // by a hash of the clause and the address; under the records' lock

Error *repeats_start(void) {
  if (!(resends = calloc(1, sizeof *resends))) return error_out_of_host_memory();
  resends->is_exact = true;
  resends->lock = (Lock)LOCK(RESENDS);
  return NULL;
}

static ResendRange range_of(int device, Extent on_host) {
  return (ResendRange){(uintptr_t)device, (const void *)on_host.begin, extent_size(on_host)};
}

static size_t count_streak(const Origin *origin, Extent on_host, bool goes_on) {
  uintptr_t key = hash_mix(hash_mix((uintptr_t)origin->spot.site, (uintptr_t)origin->spot.caller),
                           on_host.begin + (uintptr_t)origin->device);
  HOLD_RECORDS();
  size_t length = goes_on ? (uintptr_t)range_tree_get(&streaks, key) + 1 : 0;
  if (length)
    check_require(range_tree_put(&streaks, key, (void *)length));
  else
    range_tree_remove(&streaks, key);
  return length;
}

// An upload that resets what a kernel has changed is needed, however often it is made.
void repeats_note_upload(const Origin *origin, Extent on_host) {
  size_t size = extent_size(on_host);
  if (size < LEAST_SIZE) return;
  bool is_same =
      resends_note_upload(resends, range_of(origin->device, on_host)).kind == RESEND_UNCHANGED &&
      !(shadow_union(states, on_host) & STATE_BAD);
  size_t streak = count_streak(origin, on_host, is_same);
  if (streak < LEAST_REPEATS || streak * size < LEAST_WASTE ||
      report_count_repeat(FINDING_REDUNDANT_COPY, origin->spot, origin->variable))
    return;
  Draft draft = {
      {FINDING_REDUNDANT_COPY, SEVERITY_NOTE}, origin->spot, .variable = origin->variable};
  draft.finding.summary.text =
      text_format("%s (%s) is sent to device %d again and again, unchanged",
                  phrase_name(origin).chars, text_of_bytes(size).chars, origin->device);
  draft.finding.fix =
      origin->construct == CONSTRUCT_UPDATE
          ? text_format("update it only after the host has changed it")
          : text_format("map it once, with `target data map(to: %s)` around the loop",
                        phrase_item(origin).chars);
  *report_file(&draft) += streak - 1;
}

// Bytes that come back as they went do not break a streak.
void repeats_note_download(int device, Extent on_host) {
  const ResendRange range = range_of(device, on_host);
  if (range.size >= LEAST_SIZE && resends_note_upload(resends, range).kind == RESEND_NONE)
    resends_note_download(resends, range);
}
