#include "symbols/section_text.h"

#include "symbols/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Whether a number ends just before `at`, which is inside brackets.
static bool follows_number(const char *at) {
  const char *start = at;
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the opening bracket stops it
  while (isalnum((unsigned char)start[-1]) || start[-1] == '_') start--;
  return isdigit((unsigned char)*start);
}

// clang prints a conditional's colon between spaces, and a scope's two before a name.
static bool separates_bounds(const char *at) {
  if (*at != ':' || at[-1] == ' ') return false;
  if (follows_number(at[-1] == ':' ? at - 1 : at)) return true;
  const char *after_pair = at[1] == ':' ? at + 2 : at[-1] == ':' ? at + 1 : "";
  return !isalpha((unsigned char)*after_pair) && *after_pair != '_';
}

// The colon or bracket that ends the bound at `at`, or else the end of the text.
static const char *end_of_bound(const char *at) {
  for (int depth = 0; *at && (depth || (*at != ']' && !separates_bounds(at))); at++)
    depth += (*at == '[' || *at == '(') - (*at == ']' || *at == ')');
  return at;
}

static uint64_t number_in(const char *begin, const char *end) {
  while (*begin == '(' && end[-1] == ')') begin++, end--;
  if (!isdigit((unsigned char)*begin)) return 0;
  char *rest;
  uint64_t number = strtoull(begin, &rest, 10);
  return rest + strspn(rest, "UL") == end ? number : 0;
}

// `at` is just inside the opening bracket. Returns where the subscript ends.
static const char *read_subscript(const char *at, SectionText *section) {
  const char *end = end_of_bound(at);
  if (*end != ':' && !section->rank) {
    section->follows_subscript |= !text_starts_with(at, "0]");
    return end;
  }
  SectionDimension dimension = {1, 1};
  uint64_t *const bounds[] = {&dimension.count, &dimension.step};
  for (size_t i = 0; i < COUNT_OF(bounds) && *end == ':'; i++) {
    at = end + 1;
    end = end_of_bound(at);
    if (end > at || !i) *bounds[i] = number_in(at, end);
    dimension.omits_length |= end == at && !i;
  }
  if (section->rank < MOST_DIMENSIONS) section->dimensions[section->rank++] = dimension;
  return end;
}

// Only the subscripts at the very end count: a member's name starts them afresh.
void section_text_read(const char *name, SectionText *section) {
  const SourcePlace place = source_of_variable(name);
  section->rank = section->follows_subscript = false;
  for (const char *at = place.name.chars; *at; at += *at != '\0') {
    if (*at == '[')
      at = read_subscript(at + 1, section);
    else
      section->rank = section->follows_subscript = false;
  }
}

const SectionDimension *section_text_step(const SectionText *section) {
  for (size_t d = 0; d < section->rank; d++)
    if (section->dimensions[d].step != 1 && section->dimensions[d].count != 1)
      return &section->dimensions[d];
  return NULL;
}

bool section_text_may_have_step(const char *name) {
  const char *colon = name ? strchr(name, ':') : NULL;
  return colon && strchr(colon + 1, ':');
}
