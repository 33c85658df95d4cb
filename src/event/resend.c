#include "event/resend.h"

#include "base/hash.h"

enum { PROBES = 16, PROBE_SIZE = 64, LARGEST_READ_WHOLE = 4 * KIB, CHECK_SPACING = 4 };

static bool is_read_whole(const Resends *resends, ResendRange range) {
  return resends->is_exact || range.size <= LARGEST_READ_WHOLE;
}

static uint64_t hash_whole(ResendRange range) { return hash_bytes(0, range.host, range.size); }

static uint64_t hash_sample(const Resends *resends, ResendRange range) {
  if (is_read_whole(resends, range)) return hash_whole(range);
  uint64_t hash = 0;
  size_t step = (range.size - PROBE_SIZE) / (PROBES - 1);
  for (size_t i = 0; i < PROBES; i++)
    hash = hash_bytes(hash, (const char *)range.host + i * step, PROBE_SIZE);
  return hash;
}

static ResendSlot *slot_of(Resends *resends, ResendRange range) {
  return &resends->slots[hash_bytes(0, &range, sizeof range) % COUNT_OF(resends->slots)];
}

// A slot is copied out and back, so that nobody waits while a large range is read.
static bool recall(Resends *resends, ResendRange range, ResendSlot *slot) {
  HOLD(&resends->lock);
  *slot = *slot_of(resends, range);
  bool is_known = slot->range.host == range.host && slot->range.size == range.size &&
                  slot->range.destination == range.destination;
  if (!is_known) *slot = (ResendSlot){range};
  return is_known;
}

// A check compares two copies in a row, so the one before it has to be read whole too.
static void remember(Resends *resends, ResendSlot *slot) {
  slot->has_whole = slot->suspicions && slot->suspicions + 1 >= slot->next_check;
  if (slot->has_whole) slot->whole = hash_whole(slot->range);
  HOLD(&resends->lock);
  *slot_of(resends, slot->range) = *slot;
}

// How many uploads a matching sample now shows to be needless. A check's verdict stands until the
// next, and the checks grow further apart.
static unsigned confirm(ResendSlot *slot) {
  bool is_first_check = !slot->next_check;
  slot->suspicions++;
  if (!slot->has_whole) return slot->was_same;
  slot->was_same = hash_whole(slot->range) == slot->whole;
  slot->next_check = slot->suspicions * CHECK_SPACING;
  return slot->was_same ? 1 + is_first_check : 0;
}

Resend resends_note_upload(Resends *resends, ResendRange range) {
  ResendSlot slot;
  uint64_t sample = hash_sample(resends, range);
  unsigned times = 0;
  if (recall(resends, range, &slot) && sample == slot.sample)
    times = is_read_whole(resends, range) ? 1 : confirm(&slot);
  ResendKind kind = slot.came_back ? RESEND_ROUND_TRIP : RESEND_UNCHANGED;
  slot.sample = sample;
  slot.came_back = false;
  remember(resends, &slot);
  return (Resend){times ? kind : RESEND_NONE, times};
}

void resends_note_download(Resends *resends, ResendRange range) {
  ResendSlot slot;
  recall(resends, range, &slot);
  slot.sample = hash_sample(resends, range);
  slot.came_back = true;
  remember(resends, &slot);
}
