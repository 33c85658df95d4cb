#include "symbols/abbreviate.h"

#include <ctype.h>
#include <string.h>

#define ELLIPSIS "..."
#define ANONYMOUS "(anonymous namespace)"
#define OPERATOR "operator"

enum { DEEPEST_KEPT = 6, DEEPEST_KNOWN = 256 };

static bool is_word_part(char byte) { return isalnum((unsigned char)byte) || byte == '_'; }

static bool is_operator(const char *name, const char *at) {
  return text_starts_with(at, OPERATOR) && !is_word_part(at[strlen(OPERATOR)]) &&
         (at == name || !is_word_part(at[-1]));
}

// Where the piece that starts at `at` ends, if the brackets and spaces in it mean nothing.
static const char *after_atom(const char *name, const char *at) {
  if (text_starts_with(at, ANONYMOUS)) return at + strlen(ANONYMOUS);
  if (text_starts_with(at, "->")) return at + 2;
  if (!is_operator(name, at)) return at + 1;
  at += strlen(OPERATOR);
  if (!*at) return at;
  if (text_starts_with(at, "()") || text_starts_with(at, "[]")) return at + 2;
  if (*at == ' ') return at + strcspn(at, "<("); // a conversion, or new
  size_t sign = strchr("<>-", *at) ? strspn(at, "<>=-*") : strspn(at, "+*/%^&|~!=,");
  return at + sign + (at[sign] == ' ');
}

// In an expression, a comparison follows a parenthesis: "(N)<(3)".
static bool opens(const char *name, const char *at) {
  if (text_starts_with(at, ANONYMOUS)) return false;
  if (*at != '<') return *at == '(' || *at == '{' || *at == '[';
  if (at == name || at[1] == '<' || at[1] == '=') return false;
  return at[1] != '(' || is_word_part(at[-1]);
}

// Just past what closes the bracket at `at`, or else the end: a stored name may have been cut.
static const char *after_group(const char *name, const char *at) {
  char open[DEEPEST_KNOWN] = {*at++};
  size_t depth = 1;
  for (; *at && depth; at = after_atom(name, at)) {
    bool is_in_angles = open[depth - 1] == '<';
    if (opens(name, at) && depth < DEEPEST_KNOWN) {
      open[depth++] = *at;
    } else if (*at == '>') {
      depth -= is_in_angles && !(at[-1] == ')' && at[1] == '(' && depth > 1);
    } else if (strchr(")}]", *at)) {
      while (depth > 1 && open[depth - 1] == '<') depth--;
      depth--;
    }
  }
  return at;
}

static const char *after_piece(const char *name, const char *at) {
  return opens(name, at) ? after_group(name, at) : after_atom(name, at);
}

// The name proper follows the last space before the parameters.
static const char *without_result(const char *name) {
  const char *start = name;
  for (const char *at = name; *at; at = after_piece(name, at)) {
    if (*at == '(' && at > start && opens(name, at)) break;
    if (*at == ' ' && at[1]) start = at + 1;
  }
  return start;
}

typedef struct {
  Text text;
  size_t length; // that the text would have, with room enough
} Draft;

static void put(Draft *draft, const char *begin, const char *end) {
  for (; begin < end; begin++, draft->length++)
    if (draft->length + 1 < sizeof draft->text.chars) draft->text.chars[draft->length] = *begin;
}

// Copies `depth` levels of template arguments, and no parameters.
static void put_outline(Draft *draft, const char *name, const char *at, const char *end,
                        int depth) {
  static const char empty_angles[] = "<" ELLIPSIS ">", empty_parentheses[] = "(" ELLIPSIS ")";
  for (const char *next; at < end; at = next) {
    next = MIN(after_piece(name, at), end);
    const char *empty = *at == '<' ? empty_angles : empty_parentheses;
    if (!opens(name, at) || (size_t)(next - at) <= strlen(empty)) {
      put(draft, at, next);
    } else if (*at == '(' || (*at == '<' && depth <= 0)) {
      put(draft, empty, empty + strlen(empty));
    } else {
      put(draft, at, at + 1);
      put_outline(draft, name, at + 1, next, depth - 1);
    }
  }
}

// The outermost function stays, since a lambda has no other name, and so does an operator's class.
static const char *without_scopes(const char *name, size_t width) {
  const char *start = name;
  for (const char *at = name; *at && strlen(start) > width; at = after_piece(name, at)) {
    if (*at == '(' && opens(name, at)) break;
    if (!text_starts_with(at, "::")) continue;
    if (is_operator(name, at + 2) || at[2] == '{' || at[2] == '$') break;
    start = at + 2;
  }
  return start;
}

Text abbreviate(const char *name, size_t width) {
  if (strlen(name) > width) name = without_result(name);
  if (strlen(name) <= width) return text_format("%s", name);
  Draft draft;
  for (int depth = DEEPEST_KEPT; depth >= 0; depth--) {
    draft = (Draft){0};
    put_outline(&draft, name, name, name + strlen(name), depth);
    if (draft.length <= width) return draft.text;
  }
  const char *rest = without_scopes(draft.text.chars, width - MIN(width, strlen(ELLIPSIS "::")));
  return text_format("%s%s", rest == draft.text.chars ? "" : ELLIPSIS "::", rest);
}
