#include "cli/profile/tables.h"

#include "cli/cli.h"
#include "event/describe.h"
#include "symbols/abbreviate.h"

#include <inttypes.h>
#include <string.h>

typedef enum {
  AS_TEXT,
  AS_FUNCTION,
  AS_PLACE,
  AS_COUNT,
  AS_TIME,
  AS_BYTES,
  AS_RATIO,
  AS_GRID
} Form;

typedef struct {
  const char *key, *heading;
  Form form;
  bool is_detail; // only the page has room for it
} Column;

static const Column kernel_columns[] = {
    {"name", "Kernel in", AS_FUNCTION},
    {"place", "Place", AS_PLACE},
    {"count", "Count", AS_COUNT},
    {"time", "Time", AS_TIME},
    {"mean", "Mean", AS_TIME},
    {"longest", "Longest", AS_TIME, true},
    {"teams", "Grid", AS_GRID},
    {"registers", "Registers", AS_COUNT},
    {"shared_bytes", "Shared", AS_BYTES, true},
    {"local_bytes", "Local", AS_BYTES, true},
    {"imbalance", "Max/mean", AS_RATIO},
    {"slowest_rank", "Slowest rank", AS_COUNT, true},
    {0},
};

static const Column copy_columns[] = {
    {"name", "Variable", AS_TEXT},
    {"place", "Place", AS_PLACE},
    {"kind", "Way", AS_TEXT},
    {"count", "Count", AS_COUNT},
    {"time", "Time", AS_TIME},
    {"bytes", "Bytes", AS_BYTES},
    {"gigabytes_per_second", "GB/s", AS_RATIO},
    {"imbalance", "Max/mean", AS_RATIO},
    {"slowest_rank", "Slowest rank", AS_COUNT, true},
    {0},
};

static const Column rank_columns[] = {
    {"rank", "Rank", AS_COUNT},           {"machine", "Machine", AS_TEXT},
    {"elapsed", "Elapsed", AS_TIME},      {"launches", "Launches", AS_COUNT},
    {"kernel_time", "Kernels", AS_TIME},  {"copy_time", "Copies", AS_TIME},
    {"bytes", "Bytes", AS_BYTES},         {"time", "Time", AS_TIME},
    {"imbalance", "Time/mean", AS_RATIO}, {0},
};

static const Column host_columns[] = {
    {"kind", "Kind", AS_TEXT, true},    {"name", "What", AS_TEXT, true},
    {"place", "Place", AS_PLACE, true}, {"count", "Count", AS_COUNT, true},
    {"time", "Time", AS_TIME, true},    {"mean", "Mean", AS_TIME, true},
    {"bytes", "Bytes", AS_BYTES, true}, {0},
};

static Text grid_of(const json_t *entry) {
  uint64_t least = count_at(entry, "least_teams"), most = count_at(entry, "teams");
  Text from = least < most ? text_format("%" PRIu64 "..", least) : (Text){""};
  return text_format("%s%" PRIu64 " x %" PRIu64, from.chars, most, count_at(entry, "threads"));
}

static json_t *cell_text(const json_t *entry, const Column *column) {
  json_t *value = json_object_get(entry, column->key);
  uint64_t count = count_at(entry, column->key);
  if (!value) return json_string("");
  switch (column->form) {
  case AS_TEXT: break;
  case AS_FUNCTION: return json_of_text(abbreviate(json_string_value(value), WIDEST_CELL).chars);
  case AS_PLACE: return json_string(basename(json_string_value(value)));
  case AS_COUNT: return json_sprintf("%" PRIu64, count);
  case AS_TIME: return json_string(describe_duration(count).chars);
  case AS_BYTES: return json_string(text_of_bytes(count).chars);
  case AS_RATIO: return json_sprintf("%.2f", json_real_value(value));
  case AS_GRID: return json_string(grid_of(entry).chars);
  }
  return json_incref(value);
}

static bool is_used(const json_t *summary, const char *key, const Column *column) {
  const json_t *entry;
  EACH_IN(summary, key, entry) {
    if (json_object_get(entry, column->key)) return true;
  }
  return false;
}

static void add_table(json_t *tables, const json_t *summary, const char *key, const char *title,
                      const Column *columns) {
  json_t *headings = json_array(), *rows = json_array();
  const json_t *entry;
  EACH_IN(summary, key, entry) json_array_append_new(rows, json_array());
  for (const Column *column = columns; column->key; column++) {
    if (!is_used(summary, key, column)) continue;
    json_array_append_new(headings,
                          json_pack("{s:s, s:b, s:b, s:b}", "heading", column->heading, "is_text",
                                    column->form <= AS_PLACE, "is_function",
                                    column->form == AS_FUNCTION, "is_brief", !column->is_detail));
    EACH_IN(summary, key, entry) {
      json_array_append_new(json_array_get(rows, entry_index),
                            json_pack("{s:o, s:O?}", "text", cell_text(entry, column), "value",
                                      json_object_get(entry, column->key)));
    }
  }
  if (json_array_size(rows))
    json_array_append_new(
        tables, json_pack("{s:s, s:o, s:o}", "title", title, "columns", headings, "rows", rows));
}

json_t *tables_of(const json_t *summary) {
  json_t *tables = json_array();
  add_table(tables, summary, "kernels", "Kernels", kernel_columns);
  add_table(tables, summary, "copies", "Copies", copy_columns);
  add_table(tables, summary, "ranks", "Ranks", rank_columns);
  add_table(tables, summary, "host", "As the host sees it", host_columns);
  return tables;
}

json_t *tables_headline(const json_t *summary) {
  const json_t *totals = json_object_get(summary, "totals");
  uint64_t launches = count_at(totals, "launches");
  const struct {
    const char *key, *label;
  } figures[] = {
      {"elapsed", "elapsed"},
      {"kernel_time", string_format("in %" PRIu64 " kernel%s", launches, launches == 1 ? "" : "s")},
      {"upload_time",
       string_format("for %s up", text_of_bytes(count_at(totals, "upload_bytes")).chars)},
      {"download_time",
       string_format("for %s down", text_of_bytes(count_at(totals, "download_bytes")).chars)},
      {"setup_time", "of setup"},
  };
  json_t *all = json_array();
  for (size_t i = 0; i < COUNT_OF(figures); i++) {
    uint64_t time = count_at(totals, figures[i].key);
    if (time)
      json_array_append_new(all,
                            json_pack("[s, s]", figures[i].label, describe_duration(time).chars));
  }
  return all;
}
