#include "cli/cli.h"
#include "cli/profile/tables.h"
#include "cli/profile/views.h"
#include "event/describe.h"

#include <ctype.h>
#include <string.h>

enum { MOST_ROWS = 10, MOST_ADVICE = 6, MOST_COLUMNS = 16 };

static bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

static int width_of(const char *text) {
  int width = 0;
  for (; *text; text++) width += starts_character(*text);
  return width;
}

// A name must not move the cursor.
static char *printable(const char *text) {
  char *copy = string_format("%s", text);
  for (char *byte = copy; *byte; byte++)
    if (iscntrl((unsigned char)*byte)) *byte = '?';
  return copy;
}

static const char *shortened(const char *text) {
  if (width_of(text) <= WIDEST_CELL) return printable(text);
  int length = WIDEST_CELL - (int)strlen("...");
  while (!starts_character(text[length])) length--;
  return string_format("%.*s...", length, printable(text));
}

// Line 0 holds the headings. A function's name is as short as it can be already.
static const char *cell_at(const json_t *table, size_t line, size_t column) {
  const json_t *about = json_array_get(json_object_get(table, "columns"), column);
  if (!line) return text_at(about, "heading");
  const json_t *row = json_array_get(json_object_get(table, "rows"), line - 1);
  const char *text = text_at(json_array_get(row, column), "text");
  return json_is_true(json_object_get(about, "is_function")) ? printable(text) : shortened(text);
}

static void print_line(FILE *stream, const json_t *table, size_t line, const int *widths) {
  const json_t *column;
  EACH_IN(table, "columns", column) {
    if (!widths[column_index]) continue;
    const char *text = cell_at(table, line, column_index);
    int gap = widths[column_index] - width_of(text);
    bool is_text = json_is_true(json_object_get(column, "is_text"));
    fprintf(stream, "  %*s%s%*s", is_text ? 0 : gap, "", text, is_text ? gap : 0, "");
  }
  fputc('\n', stream);
}

static void print_table(FILE *stream, const json_t *table) {
  size_t count = json_array_size(json_object_get(table, "rows")), shown = MIN(count, MOST_ROWS);
  int widths[MOST_COLUMNS] = {0};
  const json_t *column;
  EACH_IN(table, "columns", column) {
    if (!json_is_true(json_object_get(column, "is_brief"))) continue;
    for (size_t line = 0; line <= shown; line++)
      widths[column_index] =
          MAX(widths[column_index], width_of(cell_at(table, line, column_index)));
  }
  if (!widths[0]) return;
  fputc('\n', stream);
  for (size_t line = 0; line <= shown; line++) print_line(stream, table, line, widths);
  if (shown < count) fprintf(stream, "  and %zu more\n", count - shown);
}

static void print_advice(FILE *stream, const json_t *summary) {
  size_t count = json_array_size(json_object_get(summary, "advice"));
  const json_t *advice;
  EACH_IN(summary, "advice", advice) {
    if (advice_index == MOST_ADVICE) break;
    const char *place = printable(text_at(advice, "place"));
    fprintf(stream, "\nferry: advice[%s]: %s%sup to %s at stake\n  %s\n", text_at(advice, "kind"),
            place, *place ? ": " : "", describe_duration(count_at(advice, "time")).chars,
            printable(text_at(advice, "text")));
  }
  if (count > MOST_ADVICE) fprintf(stream, "\n  and %zu more\n", count - MOST_ADVICE);
}

void view_on_terminal(FILE *stream, const json_t *summary) {
  const json_t *figures = tables_headline(summary), *tables = tables_of(summary), *item;
  size_t index;
  fprintf(stream, "ferry: profile of %s:", printable(text_at(summary, "program")));
  json_array_foreach(figures, index, item) {
    fprintf(stream, "%s %s %s", index ? "," : "", json_string_value(json_array_get(item, 1)),
            json_string_value(json_array_get(item, 0)));
  }
  fputc('\n', stream);
  EACH_IN(summary, "notes", item) fprintf(stream, "  %s\n", printable(json_string_value(item)));
  json_array_foreach(tables, index, item) print_table(stream, item);
  print_advice(stream, summary);
}
