#include "base/options.h"

#include "base/spelling.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

Options options;

const OptionRow option_rows[] = {
#define OPTION(field, type, name, usual, text, ...)                                                \
  {.variable = name,                                                                               \
   .fallback = usual,                                                                              \
   .meaning = text,                                                                                \
   .kind = OPTION_##type,                                                                          \
   .offset = offsetof(Options, field),                                                             \
   __VA_ARGS__},
#include "base/options.def"
#undef OPTION
};
const size_t option_row_count = COUNT_OF(option_rows);

static bool parse_flag(const char *text, bool *flag) {
  static const char *const words[] = {"0", "1", "false", "true", "off", "on", "no", "yes"};
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    if (strcasecmp(text, words[i]) != 0) continue;
    *flag = i % 2;
    return true;
  }
  return false;
}

// Decimal or 0x hex; a leading zero does not mean octal. Returns the rest, or NULL.
static const char *parse_digits(const char *text, uint64_t *number) {
  text += *text == '+';
  if (!isdigit((unsigned char)*text)) return NULL;
  char *rest;
  errno = 0;
  *number = strtoull(text, &rest, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
  return errno ? NULL : rest;
}

bool option_read_number(const char *value, uint32_t *number) {
  Text trimmed = text_trimmed(value);
  const char *text = trimmed.chars;
  uint64_t wide = UINT32_MAX; // "-1" is the customary way to set every bit
  const char *rest = strcmp(text, "-1") == 0 ? "" : parse_digits(text, &wide);
  if (!rest || *rest || wide > UINT32_MAX) return false;
  *number = (uint32_t)wide;
  return true;
}

static bool parse_size(const char *text, uint64_t *size) {
  static const char prefixes[] = "kmgt";
  uint64_t number;
  const char *unit = parse_digits(text, &number);
  if (!unit) return false;
  unit += strspn(unit, " \t");
  const char *prefix = *unit ? strchr(prefixes, tolower((unsigned char)*unit)) : NULL;
  unsigned shift = prefix ? 10 * (unsigned)(prefix - prefixes + 1) : 0;
  if (prefix) unit += strcasecmp(unit + 1, "ib") == 0 ? 2 : 1;
  if ((*unit && strcasecmp(unit, "b") != 0) || number > UINT64_MAX >> shift) return false;
  *size = number << shift;
  return true;
}

static Error *refuse(const OptionRow *row, const char *value, const char *wanted) {
  return error_advise(error_new(ERROR_INVALID, "%s='%s' is not %s", row->variable, value, wanted),
                      "the default, %s, applies", row->fallback);
}

static Error *parse_number(const OptionRow *row, const char *value, uint32_t *field) {
  const uint32_t most = row->most ? row->most : UINT32_MAX;
  uint32_t number;
  if (!option_read_number(value, &number) || number > most)
    return refuse(row, value, text_format("a whole number from 0 to %u", most).chars);
  *field = number;
  return NULL;
}

Error *option_parse(const OptionRow *row, const char *value, Options *into) {
  void *field = (char *)into + row->offset;
  Text text = text_trimmed(value);
  if (!*text.chars) return NULL;
  switch (row->kind) {
  case OPTION_FLAG: return parse_flag(text.chars, field) ? NULL : refuse(row, value, "on or off");
  case OPTION_NUMBER: return parse_number(row, value, field);
  case OPTION_SIZE:
    return parse_size(text.chars, field) ? NULL : refuse(row, value, "a size such as 4096 or 64M");
  case OPTION_TEXT:
    return (*(char **)field = text_copy_trimmed(value)) ? NULL : error_out_of_host_memory();
  }
  return NULL;
}

// Users have FERRY_ variables of their own, such as FERRY_DIR, so only a near miss is reported.
static Error *check_spelling(const char *assignment) {
  static const char prefix[] = "FERRY_";
  if (strncasecmp(assignment, prefix, strlen(prefix)) != 0) return NULL;
  Text name = text_format("%.*s", (int)strcspn(assignment, "="), assignment);
  const char *meant = NULL;
  size_t least = SIZE_MAX;
  for (const OptionRow *row = option_rows; row < option_rows + option_row_count; row++) {
    if (strcmp(name.chars, row->variable) == 0) return NULL;
    size_t distance = spelling_distance(name.chars, row->variable);
    if (distance >= least || distance > 1 + (strlen(row->variable) - strlen(prefix)) / 5) continue;
    least = distance;
    meant = row->variable;
  }
  if (!meant) return NULL;
  return error_advise(error_new(ERROR_INVALID, "there is no setting %s", name.chars),
                      "if you meant %s, set that", meant);
}

void options_load(void (*complain)(Error *)) {
  for (const OptionRow *row = option_rows; row < option_rows + option_row_count; row++) {
    const char *value = getenv(row->variable);
    Error *error = option_parse(row, row->fallback, &options);
    if (!error && value) error = option_parse(row, value, &options);
    if (error) complain(error);
  }
  for (char **assignment = environ; assignment && *assignment; assignment++) {
    Error *error = check_spelling(*assignment);
    if (error) complain(error);
  }
}
