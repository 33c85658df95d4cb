#include "toolchain/flang/carriers.h"

#include "base/string_format.h"
#include "wire/fortran_section.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *after_token(const char *text) {
  const char *close = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
  return close ? close + 1 : text + MAX(name_length(text), 1);
}

static const char *after_parentheses(const char *open) {
  const char *at = open + 1;
  while (*at && *at != ')') at = *at == '(' ? after_parentheses(at) : after_token(at);
  return *at ? at + 1 : at;
}

static bool starts_with(const char *text, const char *word) {
  return strncasecmp(text, word, strlen(word)) == 0;
}

// The parenthesis after `do 10, concurrent`. NULL if `text` starts anything else.
static const char *header_at(const char *text) {
  if (!starts_with(text, "do")) return NULL;
  text += strlen("do");
  text += strspn(text, " \t,0123456789");
  if (!starts_with(text, "concurrent")) return NULL;
  text = after_blanks(text + strlen("concurrent"));
  return *text == '(' ? text : NULL;
}

// It is the last name before the first `=`.
static const char *first_index(const char *header) {
  const char *name = header;
  for (const char *at = header + 1; *at && *at != '=';) {
    if (name_length(at)) name = at;
    at = *at == '(' ? after_parentheses(at) : after_token(at);
  }
  return string_format("%.*s", (int)name_length(name), name);
}

// Moves *end past all the clauses.
static const char *reductions_from(const char **end) {
  const char *reductions = "";
  for (const char *name; isalpha((unsigned char)*(name = after_blanks(*end)));) {
    const char *open = after_blanks(name + name_length(name));
    if (*open != '(') break;
    *end = after_parentheses(open);
    if (starts_with(name, "reduce"))
      reductions = string_format("%s %.*s", reductions, (int)(*end - name), name);
  }
  return reductions;
}

// `text` itself if it has no such loop.
static const char *with_carriers(const char *text) {
  for (const char *at = text; *at; at = after_token(at)) {
    const char *header = header_at(at);
    if (!header) continue;
    const char *end = after_parentheses(header), *reductions = reductions_from(&end);
    if (*reductions)
      return string_format(
          "%.*s; do concurrent (integer :: " FORTRAN_CARRIER_PREFIX "%s = 1:0)%s; end do%s",
          (int)(end - text), text, first_index(header), reductions, with_carriers(end));
  }
  return text;
}

bool carriers_add(Listing *listing) {
  bool has_changed = false;
  FOR_EACH (line, listing) {
    const char *text = with_carriers(line->text);
    if (text != line->text) has_changed = true;
    line->text = text;
  }
  return has_changed;
}
