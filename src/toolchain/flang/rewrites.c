#include "toolchain/flang/rewrites.h"

#include "base/text.h"
#include "command/command.h"
#include "wire/fortran_section.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// The characters from `start` up to `end`.
typedef struct {
  const char *start, *end;
} Span;

typedef VECTOR(Span) Spans;

static const char *text_of(Span span) {
  return string_format("%.*s", (int)(span.end - span.start), span.start);
}

// The first of `marks` that lies in no parentheses opened since `text`, or else the text's end.
static const char *find_outside(const char *text, const char *marks) {
  for (unsigned depth = 0; *text && (depth || !strchr(marks, *text)); text++) {
    if (*text == '(') depth++;
    if (*text == ')' && depth) depth--;
  }
  return text;
}

// A list starts after its modifiers, if it has some.
static void add_items(const char *list, Spans *items) {
  const char *colon = find_outside(list, ":)");
  for (const char *at = *colon == ':' ? colon + 1 : list;; at++) {
    Span item = {after_blanks(at), find_outside(at, ",)")};
    at = item.end;
    while (item.end > item.start && item.end[-1] == ' ') item.end--;
    require(VECTOR_PUSH(items, item));
    if (*at != ',') return;
  }
}

// `clauses` ends with NULL.
static Spans items_of(const char *directive, const char *const *clauses) {
  Spans items = {0};
  for (const char *at = directive; *at;) {
    size_t length = name_length(at);
    const char *open = after_blanks(at + length);
    for (const char *const *clause = clauses; *open == '(' && *clause; clause++)
      if (length == strlen(*clause) && strncasecmp(at, *clause, length) == 0)
        add_items(open + 1, &items);
    at = *open == '(' ? find_outside(open + 1, ")") : at + MAX(length, 1);
  }
  return items;
}

static bool has_step(const char *item) {
  for (const char *at = find_outside(item, "("); *at; at = find_outside(at + 1, "(")) {
    for (unsigned colons = 0; *(at = find_outside(at + 1, ":,)")) && *at != ')';)
      if ((colons = *at == ':' ? colons + 1 : 0) == 2) return true;
    if (!*at) break;
  }
  return false;
}

static const char *last_component(const char *item) {
  for (const char *mark; *(mark = find_outside(item, "%"));) item = after_blanks(mark + 1);
  return item;
}

// If `text` starts with the designator, whatever its blanks and case, returns where that ends.
static const char *match(const char *text, const char *designator) {
  for (; *(designator = after_blanks(designator)); designator++, text++) {
    text = after_blanks(text);
    if (tolower((unsigned char)*text) != tolower((unsigned char)*designator)) return NULL;
  }
  return name_length(text) ? NULL : text;
}

// Leaves character literals alone, and components of the same name.
static const char *with_name(const char *text, const char *designator, const char *name) {
  char before = 0;
  for (const char *at = text, *end; *(at = after_blanks(at)); before = at[-1]) {
    if (name_length(at) && before != '%' && (end = match(at, designator)))
      return string_format("%.*s%s%s", (int)(at - text), text, name,
                           with_name(end, designator, name));
    const char *close = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    at = close ? close + 1 : at + MAX(name_length(at), 1);
  }
  return text;
}

static void insert(Listing *listing, size_t at, SourceLine line) {
  require(VECTOR_PUSH(listing, line));
  memmove(&listing->items[at + 1], &listing->items[at], (listing->count - 1 - at) * sizeof line);
  listing->items[at] = line;
}

// `part` is of the directive at `first`, which moves down a line.
static void associate(Listing *listing, size_t first, size_t last, Span part) {
  static unsigned count;
  const char *designator = text_of(part), *component = last_component(designator);
  const char *name = string_format("%.*s" MADE_NAME_MARK "%u", (int)MIN(name_length(component), 40),
                                   component, ++count);
  SourceLine *directive = &listing->items[first], opening = *directive,
             closing = listing->items[last];
  directive->text =
      string_format("%.*s%s%s", (int)(part.start - opening.text), opening.text, name, part.end);
  for (size_t at = first + 1; at < last; at++)
    listing->items[at].text = with_name(listing->items[at].text, designator, name);
  opening.text = string_format("associate (%s => %s)", name, designator);
  closing.text = "end associate";
  insert(listing, last + 1, closing);
  insert(listing, first, opening);
}

static bool name_stepped_section(Listing *listing, size_t at) {
  static const char *const clauses[] = {"to", "from", NULL};
  const char *directive = listing->items[at].text;
  if (strcasestr(directive, "iterator")) return false;
  const Spans items = items_of(directive, clauses);
  FOR_EACH (item, &items) {
    if (!has_step(text_of(*item))) continue;
    associate(listing, at, at, *item);
    return true;
  }
  return false;
}

static _Noreturn void refuse_component(const SourceLine *directive, const char *item) {
  die(error_advise(error_new(ERROR_INVALID, "%s:%u: flang takes no component, such as %s, here",
                             directive->file, directive->line, item),
                   "end the construct with an `!$omp end` directive, so that Ferry can name it"));
}

// The subscripts of a section stay in the clause.
static bool name_component(Listing *listing, size_t at) {
  static const char *const clauses[] = {"use_device_addr", "use_device_ptr", "has_device_addr",
                                        "is_device_ptr", NULL};
  const Spans items = items_of(listing->items[at].text, clauses);
  FOR_EACH (item, &items) {
    const char *text = text_of(*item), *component = last_component(text);
    if (component == text) continue;
    size_t last = listing_end_of_construct(listing, at);
    if (last == at) refuse_component(&listing->items[at], text);
    const char *end = item->start + (component - text) + name_length(component);
    associate(listing, at, last, (Span){item->start, end});
    return true;
  }
  return false;
}

// A directive that has been changed is on the next line, and is examined again.
bool rewrites_apply(Listing *listing) {
  size_t count = listing->count;
  for (size_t at = 0; at < listing->count; at++) {
    const char *name = listing_construct(&listing->items[at]);
    if (strcmp(name, "targetupdate") == 0)
      name_stepped_section(listing, at);
    else if (text_starts_with(name, "target"))
      name_component(listing, at);
  }
  return listing->count != count;
}
