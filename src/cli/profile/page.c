// report.html is page.html with the data in place of one word.
#include "cli/profile/merge.h"
#include "cli/profile/tables.h"
#include "cli/profile/views.h"
#include "observe/profile/stored/timeline.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SPANS = 1 << 17 }; // for all processes together: about 4 MB of the page

extern const char page_template[];
__asm__(".pushsection .rodata\n"
        "page_template: .incbin \"" FERRY_PAGE_TEMPLATE "\"\n"
        ".byte 0\n"
        ".popsection");

// In JSON a '<' can stand only inside a string. Escaped, it cannot end the script element.
static int put_inert(const char *bytes, size_t size, void *stream) {
  for (size_t i = 0; i < size; i++)
    bytes[i] == '<' ? fputs("\\u003c", stream) : putc_unlocked(bytes[i], stream);
  return 0;
}

static void put_json(FILE *stream, json_t *value) {
  json_dump_callback(value, put_inert, stream, JSON_COMPACT | JSON_REAL_PRECISION(6));
  json_decref(value);
}

static json_t *about_activity(const ProfileHeader *header) {
  json_t *kinds = json_array();
  size_t count = MIN((header->latest >> header->bin_shift) + 1, PROFILE_BINS);
  for (size_t kind = 0; kind < BUSY_KIND_COUNT; kind++) {
    json_t *percents = json_array();
    for (size_t bin = 0; bin < count; bin++)
      json_array_append_new(percents, json_of_count(divide_up(header->busy[kind][bin] * 100,
                                                              (uint64_t)1 << header->bin_shift)));
    json_array_append_new(kinds, percents);
  }
  return kinds;
}

static json_t *about_process(const Profile *profile, const Timeline *timeline, uint64_t origin) {
  const ProfileHeader *header = &profile->header;
  json_t *rows = json_array(), *lanes = json_array();
  FOR_EACH (row, &profile->rows) {
    json_array_append_new(rows, json_pack("[s, o, o]", profile_kind_name(row->totals.kind),
                                          json_of_text(profile_row_title(row).chars),
                                          json_of_text(row_place(row, false))));
  }
  FOR_EACH (lane, &timeline->lanes)
    json_array_append_new(lanes, json_string(timeline_lane_name(lane).chars));
  return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:[o, o], s:o}", "name",
                   json_of_text(timeline_process_name(profile).chars), "start",
                   json_of_count(header->started - origin), "rows", rows, "lanes", lanes, "bin",
                   json_of_count((uint64_t)1 << header->bin_shift), "busy", about_activity(header),
                   "gap", json_of_count(timeline->gap_began), json_of_count(timeline->gap_ended),
                   "omitted", json_of_count(timeline->omitted));
}

// [process, spans]. Each span is five numbers: the time since the one before began, its own time,
// bytes, row and lane.
static void put_process(FILE *stream, const Profile *profile, const Timeline *timeline,
                        uint64_t origin) {
  fputc('[', stream);
  put_json(stream, about_process(profile, timeline, origin));
  fputs(",[", stream);
  uint64_t previous = 0;
  FOR_EACH (placed, &timeline->spans) {
    const ProfileSpan *span = placed->span;
    fprintf(stream, "%s%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%u,%u",
            placed == timeline->spans.items ? "" : ",", span->began - previous, span->time,
            span->bytes, span->row - 1, placed->lane);
    previous = span->began;
  }
  fputs("]]", stream);
}

Error *view_as_page(FILE *stream, const json_t *summary, const Profiles *profiles) {
  static const char word[] = "REPORT_DATA";
  const char *place = strstr(page_template, word);
  fwrite(page_template, 1, (size_t)(place - page_template), stream);
  fputc('[', stream);
  put_json(stream,
           json_pack("{s:O, s:O, s:O, s:O, s:o, s:o}", "program",
                     json_object_get(summary, "program"), "totals",
                     json_object_get(summary, "totals"), "notes", json_object_get(summary, "notes"),
                     "advice", json_object_get(summary, "advice"), "headline",
                     tables_headline(summary), "tables", tables_of(summary)));
  uint64_t origin = timeline_origin(profiles->items, profiles->count);
  FOR_EACH (profile, profiles) {
    Timeline timeline;
    TRY(timeline_build(profile, MOST_SPANS / profiles->count, &timeline));
    fputs(",\n", stream);
    put_process(stream, profile, &timeline, origin);
    timeline_free(&timeline);
  }
  fprintf(stream, "]%s", place + strlen(word));
  return NULL;
}
