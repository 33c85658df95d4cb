#include "observe/profile/stored/profile.h"

#include "observe/profile/stored/store.h"
#include "symbols/abbreviate.h"

#include <string.h>

#define LONGEST_TIME ((uint64_t)1 << 60) // 36 years

enum { WIDEST_TITLE = 80 };

const char *profile_kind_name(RowKind kind) {
  static const char *const names[ROW_KIND_COUNT] = {
      [ROW_KERNEL] = "kernel",         [ROW_UPLOAD] = "upload",
      [ROW_DOWNLOAD] = "download",     [ROW_DEVICE_COPY] = "device copy",
      [ROW_ALLOCATION] = "allocation", [ROW_FREE] = "free",
      [ROW_CONSTRUCT] = "construct",   [ROW_SETUP] = "setup",
      [ROW_ON_HOST] = "on the host",   [ROW_REFUSAL] = "refusal",
  };
  return names[kind];
}

Text profile_row_title(const ProfileRow *row) {
  if (row->totals.kind == ROW_KERNEL) return abbreviate(row->name, WIDEST_TITLE);
  return text_format("%s", row->name);
}

static Error *damaged(const char *what) {
  return error_advise(error_new(ERROR_DAMAGED, "the profile is damaged: %s", what),
                      "record it again");
}

static Error *read_header(Bytes bytes, ProfileHeader *header) {
  *header = (ProfileHeader){0};
  if (bytes.size) memcpy(header, bytes.data, MIN(bytes.size, sizeof *header));
  if (memcmp(header->magic, PROFILE_MAGIC, sizeof header->magic) != 0)
    return error_new(ERROR_DAMAGED, "it is not one of Ferry's profiles");
  if (header->version != PROFILE_VERSION)
    return error_advise(error_new(ERROR_DAMAGED,
                                  "the profile has format %u, and this Ferry reads %d",
                                  header->version, PROFILE_VERSION),
                        "use the Ferry that recorded it");
  if (header->size < sizeof *header || header->size > MIN(bytes.size, PROFILE_MOST_BYTES))
    return damaged("it is cut short");
  if (header->is_sealed > 1 ||
      (header->is_sealed && header->checksum != profile_checksum(bytes.data, header->size)))
    return damaged("its checksum is wrong");
  if (header->program[sizeof header->program - 1] || header->machine[sizeof header->machine - 1] ||
      header->rank < -1 || header->latest > LONGEST_TIME || header->started > INT64_MAX ||
      header->bin_shift > log2_up(LONGEST_TIME / PROFILE_BINS))
    return damaged("its header makes no sense");
  return NULL;
}

// The string at the start of *rest, which moves on past it. NULL if it has no end.
static const char *take_string(Bytes *rest) {
  const uint8_t *start = rest->data, *end = memchr(start, '\0', rest->size);
  if (!end) return NULL;
  *rest = (Bytes){end + 1, rest->size - (size_t)(end + 1 - start)};
  return (const char *)start;
}

static Error *read_row(Bytes bytes, Profile *profile) {
  ProfileRow row;
  if (bytes.size < sizeof row.totals) return damaged("a row is cut short");
  memcpy(&row.totals, bytes.data, sizeof row.totals);
  Bytes rest = {bytes.data + sizeof row.totals, bytes.size - sizeof row.totals};
  if (!(row.name = take_string(&rest)) || !(row.file = take_string(&rest)))
    return damaged("a name has no end");
  if (row.totals.kind >= ROW_KIND_COUNT || row.totals.device < -1 ||
      row.totals.time > LONGEST_TIME || profile->rows.count == PROFILE_MOST_ROWS)
    return damaged("a row makes no sense");
  return VECTOR_PUSH(&profile->rows, row);
}

static Error *read_block(Bytes bytes, Profile *profile) {
  ProfileSpan span;
  if (bytes.size != PROFILE_SPANS_IN_BLOCK * sizeof span) return damaged("a block's size is wrong");
  for (size_t at = 0; at < bytes.size; at += sizeof span) {
    memcpy(&span, bytes.data + at, sizeof span);
    if (span.row) TRY(VECTOR_PUSH(&profile->spans, span));
  }
  return NULL;
}

static Error *read_records(Bytes bytes, Profile *profile) {
  ProfileRecord record;
  for (size_t at = sizeof profile->header; at < bytes.size; at += record.size) {
    if (!fits_in(at, sizeof record, bytes.size)) return damaged("a record is cut short");
    memcpy(&record, bytes.data + at, sizeof record);
    at += sizeof record;
    if (!fits_in(at, record.size, bytes.size)) return damaged("a record is cut short");
    if (record.type != RECORD_ROW && record.type != RECORD_BLOCK)
      return damaged("a record has an unknown type");
    TRY((record.type == RECORD_ROW ? read_row : read_block)((Bytes){bytes.data + at, record.size},
                                                            profile));
  }
  FOR_EACH (span, &profile->spans) {
    if (span->row > profile->rows.count || !fits_in(span->began, span->time, LONGEST_TIME))
      return damaged("an event makes no sense");
  }
  return NULL;
}

static int by_start(const void *left, const void *right) {
  const ProfileSpan *a = left, *b = right;
  return (a->began > b->began) - (a->began < b->began);
}

Error *profile_read(Bytes bytes, Profile *profile) {
  memset(profile, 0, sizeof *profile);
  TRY(read_header(bytes, &profile->header));
  Error *error = read_records((Bytes){bytes.data, profile->header.size}, profile);
  if (error)
    profile_free(profile);
  else
    VECTOR_SORT(&profile->spans, by_start);
  return error;
}

void profile_free(Profile *profile) {
  VECTOR_FREE(&profile->rows);
  VECTOR_FREE(&profile->spans);
}
