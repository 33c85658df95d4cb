// This knows just enough of the Itanium C++ ABI's grammar to find where template arguments end.
#include "symbols/outline.h"

#include "base/hash.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_among(char byte, const char *bytes) { return byte && strchr(bytes, byte); }
static const char *after_next(const char *at, int byte) {
  at = strchrnul(at, byte);
  return at + (*at != '\0');
}

// A length, and then so many bytes.
static const char *after_identifier(const char *at) {
  char *start;
  size_t length = strtoul(at, &start, 10);
  return start + strnlen(start, length);
}

// After a piece that has nothing nested in it.
static const char *after_token(const char *at) {
  if (isdigit((unsigned char)*at)) return after_identifier(at);
  if (is_among(*at, "STA") && !islower((unsigned char)at[1])) return after_next(at, '_');
  if (text_starts_with(at, "Dv") || text_starts_with(at, "DF") || text_starts_with(at, "Ut"))
    return after_next(at, '_');
  return at + (is_among(*at, "SDC") && at[1] && !isupper((unsigned char)at[1]) ? 2 : 1);
}

static const char *after_list(const char *at, unsigned depth);

// A literal is a type and then digits, which are no length. "L5Color2E"
static const char *after_literal(const char *at, unsigned depth) {
  if (text_starts_with(at, "L_Z")) return after_list(at + strlen("L_Z"), depth);
  at = at[1] == 'N' ? after_list(at + 2, depth) : after_token(at + 1);
  return after_next(at, 'E');
}

// After the E that ends the list which `at` is in.
static const char *after_list(const char *at, unsigned depth) {
  enum { DEEPEST = 256 };
  if (depth++ == DEEPEST) return at + strlen(at);
  while (*at && *at != 'E') {
    bool marks_static = *at == 'L' && at[-1] == 'Z';
    if (text_starts_with(at, "Ul")) // a lambda's parameters, and its number
      at = after_next(after_list(at + 2, depth), '_');
    else if (text_starts_with(at, "Dt") || text_starts_with(at, "DT"))
      at = after_list(at + 2, depth);
    else if (is_among(*at, "IJNXFZ"))
      at = after_list(at + 1, depth);
    else
      at = *at == 'L' && at[1] && !marks_static ? after_literal(at, depth) : after_token(at);
  }
  return at + (*at != '\0');
}

// An identifier, an operator, a constructor, or the like.
static const char *after_component(const char *at) {
  if (*at == 'L' || *at == 'B') return after_identifier(at + 1);
  return islower((unsigned char)*at) && at[1] ? at + 2 : after_token(at);
}

Text outline_of_symbol(const char *symbol) {
  const char *at = symbol + strlen("_Z");
  at += strspn(at, "Z");
  bool is_nested = *at == 'N';
  if (is_nested) at += 1 + strspn(at + 1, "rVKRO");
  Text name = {""};
  bool has_result = false; // a template's symbol names its type, unless it is a constructor's
  for (bool goes_on = true; goes_on && *at && *at != 'E';) {
    const char *end = after_component(at);
    bool is_template = *end == 'I';
    name = text_format("%s%.*s%s", name.chars, (int)(end - at), at, is_template ? "I3...E" : "");
    has_result = is_template && *at != 'C';
    goes_on = is_nested || *at == 'S';
    at = is_template ? after_list(end + 1, 0) : end;
  }
  uint32_t hash = (uint32_t)hash_bytes(0, symbol, strlen(symbol));
  return text_format("_ZN%sE%s13... #%08x", name.chars, has_result ? "v" : "", hash);
}
