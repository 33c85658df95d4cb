#include "observe/profile/stored/timeline.h"

// Past this, spans share the last lane. It bounds the search below.
enum { MOST_LANES = 512 };

static Error *place(Timeline *timeline, const Profile *profile, const ProfileSpan *span) {
  const ProfileTotals *totals = &profile_row_of(profile, span)->totals;
  Lane wanted = {.is_device = totals->kind < BUSY_KIND_COUNT && totals->device >= 0};
  wanted.number = wanted.is_device ? (uint32_t)totals->device : span->thread;
  size_t index = 0;
  for (; index < MIN(timeline->lanes.count, MOST_LANES - 1); index++) {
    const Lane *lane = &timeline->lanes.items[index];
    if (lane->is_device != wanted.is_device || lane->number != wanted.number) continue;
    if (lane->free_at <= span->began) break;
    wanted.copy++;
  }
  if (index == timeline->lanes.count) TRY(VECTOR_PUSH(&timeline->lanes, wanted));
  timeline->lanes.items[index].free_at = span->began + span->time;
  return VECTOR_PUSH(&timeline->spans, (PlacedSpan){span, (uint32_t)index});
}

Error *timeline_build(const Profile *profile, size_t most, Timeline *timeline) {
  const ProfileSpan *spans = profile->spans.items;
  size_t count = profile->spans.count, kept = MIN(count, most), head = kept / 2;
  size_t tail_start = count - (kept - head);
  *timeline = (Timeline){.omitted = MAX(profile->header.span_count, count) - kept};
  if (timeline->omitted) {
    timeline->gap_began = head ? spans[head - 1].began : 0;
    timeline->gap_ended = kept ? spans[tail_start].began : profile->header.latest;
  }
  for (size_t i = 0; i < kept; i++)
    TRY(place(timeline, profile, &spans[i < head ? i : tail_start + (i - head)]));
  return NULL;
}

void timeline_free(Timeline *timeline) {
  VECTOR_FREE(&timeline->lanes);
  VECTOR_FREE(&timeline->spans);
}

Text timeline_lane_name(const Lane *lane) {
  Text owner = text_format("%s %u", lane->is_device ? "device" : "thread", lane->number);
  return lane->copy ? text_format("%s (%u)", owner.chars, lane->copy + 1) : owner;
}

Text timeline_process_name(const Profile *profile) {
  const ProfileHeader *header = &profile->header;
  if (header->rank < 0) return text_format("%s", header->program);
  return text_format("rank %d (%s)", header->rank, header->program);
}

uint64_t timeline_origin(const Profile *profiles, size_t count) {
  uint64_t origin = UINT64_MAX;
  for (size_t i = 0; i < count; i++) origin = MIN(origin, profiles[i].header.started);
  return origin;
}
