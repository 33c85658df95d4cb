#include "observe/profile/stored/trace.h"

#include "observe/profile/stored/timeline.h"

#include <inttypes.h>
#include <string.h>

// How long the well-formed UTF-8 character at `text` is, or 0 (RFC 3629).
static size_t character_length(const unsigned char *text) {
  unsigned lead = text[0];
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  if (text[1] < least || text[1] > most) return 0;
  for (size_t i = 2; i < length; i++)
    if ((text[i] & 0xc0) != 0x80) return 0;
  return length;
}

// The inside of a JSON string. Bytes that are not UTF-8 become question marks.
static void put_escaped(FILE *stream, const char *string) {
  for (const unsigned char *at = (const unsigned char *)string; *at;) {
    size_t length = character_length(at);
    if (*at < ' ' || *at == '"' || *at == '\\')
      fprintf(stream, "\\u%04x", *at);
    else if (!length)
      putc_unlocked('?', stream);
    else
      for (size_t i = 0; i < length; i++) putc_unlocked(at[i], stream);
    at += MAX(length, 1);
  }
}

static void put_text(FILE *stream, const char *key, const char *value) {
  fprintf(stream, "\"%s\":\"", key);
  put_escaped(stream, value);
  putc_unlocked('"', stream);
}

// With no %f, which would follow the program's locale.
static void put_microseconds(FILE *stream, const char *key, uint64_t nanoseconds) {
  fprintf(stream, ",\"%s\":%" PRIu64 ".%03u", key, nanoseconds / 1000,
          (unsigned)(nanoseconds % 1000));
}

static void put_identity(FILE *stream, const ProfileRow *row, const char *name) {
  const char *kind = profile_kind_name(row->totals.kind);
  put_text(stream, "name", *name ? name : kind);
  fprintf(stream, ",\"cat\":\"%s\"", kind);
}

static void put_arguments(FILE *stream, const ProfileRow *row, uint64_t bytes) {
  fputs(",\"args\":{", stream);
  put_text(stream, "file", row->file);
  fprintf(stream, ",\"line\":%u,\"bytes\":%" PRIu64 "}}", row->totals.line, bytes);
}

static void put_label(FILE *stream, const char *what, size_t process, size_t lane, Text name) {
  fprintf(stream, "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%zu,\"tid\":%zu,\"args\":{", what, process,
          lane);
  put_text(stream, "name", name.chars);
  fputs("}}", stream);
}

// Abbreviating is slow, and a kernel may have a million spans.
typedef struct {
  const ProfileRow *row;
  Text text;
} Title;

enum { KEPT_TITLES = 61 };

static const char *title_of(const ProfileRow *row, Title *kept) {
  if (row->totals.kind != ROW_KERNEL) return row->name;
  Title *title = &kept[(uintptr_t)row / sizeof *row % KEPT_TITLES];
  if (title->row != row) *title = (Title){row, profile_row_title(row)};
  return title->text.chars;
}

// Processes and lanes are numbered from 1, and lanes across all processes, as threads are.
static void put_timeline(FILE *stream, const Profile *profile, const Timeline *timeline,
                         size_t process, size_t first_lane, uint64_t offset) {
  put_label(stream, "process_name", process, first_lane, timeline_process_name(profile));
  for (size_t i = 0; i < timeline->lanes.count; i++) {
    fputs(",\n", stream);
    put_label(stream, "thread_name", process, first_lane + i,
              timeline_lane_name(&timeline->lanes.items[i]));
  }
  Title titles[KEPT_TITLES] = {0};
  FOR_EACH (placed, &timeline->spans) {
    const ProfileRow *row = profile_row_of(profile, placed->span);
    fprintf(stream, ",\n{\"ph\":\"X\",\"pid\":%zu,\"tid\":%zu,", process,
            first_lane + placed->lane);
    put_identity(stream, row, title_of(row, titles));
    put_microseconds(stream, "ts", offset + placed->span->began);
    put_microseconds(stream, "dur", placed->span->time);
    put_arguments(stream, row, placed->span->bytes);
  }
  if (!timeline->omitted) return;
  fprintf(stream,
          ",\n{\"ph\":\"i\",\"s\":\"p\",\"pid\":%zu,\"tid\":%zu,\"name\":\"%" PRIu64
          " events are left out here\"",
          process, first_lane, timeline->omitted);
  put_microseconds(stream, "ts", offset + timeline->gap_began);
  putc_unlocked('}', stream);
}

static void put_totals(FILE *stream, const Profile *profiles, size_t count) {
  const char *separator = "";
  for (size_t i = 0; i < count; i++) {
    FOR_EACH (row, &profiles[i].rows) {
      fprintf(stream, "%s\n{\"pid\":%zu,\"device\":%d,\"count\":%" PRIu64 ",", separator, i + 1,
              row->totals.device, row->totals.count);
      put_identity(stream, row, row->name);
      put_microseconds(stream, "dur", row->totals.time);
      put_arguments(stream, row, row->totals.bytes);
      separator = ",";
    }
  }
}

Error *trace_write(FILE *stream, const Profile *profiles, size_t count) {
  uint64_t origin = timeline_origin(profiles, count);
  fputs(TRACE_START, stream);
  for (size_t i = 0, first_lane = count + 1; i < count; i++) {
    Timeline timeline;
    Error *error = timeline_build(&profiles[i], PROFILE_MOST_SPANS / count, &timeline);
    if (i) fputs(",\n", stream);
    if (!error)
      put_timeline(stream, &profiles[i], &timeline, i + 1, first_lane,
                   profiles[i].header.started - origin);
    first_lane += timeline.lanes.count + 1;
    timeline_free(&timeline);
    TRY(error);
  }
  fputs(TRACE_TOTALS, stream);
  put_totals(stream, profiles, count);
  fputs("]}\n", stream);
  return NULL;
}
