#include "toolchain/flang/listing.h"

#include "base/text.h"
#include "command/system.h"
#include "toolchain/command_line.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

size_t name_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$')
    length++;
  return length;
}

const char *after_blanks(const char *text) { return text + strspn(text, " \t"); }

// `#line "FILE" NUMBER`, or `#line NUMBER`.
static void read_place(const char *mark, SourceLine *next) {
  const char *open = strchr(mark, '"'), *close = strrchr(mark, '"');
  if (open != close) next->file = string_format("%.*s", (int)(close - open - 1), open + 1);
  next->line = (unsigned)strtoul(close ? close + 1 : mark, NULL, 10);
}

Listing listing_parse(const char *preprocessed) {
  Listing listing = {0};
  SourceLine next = {.file = "", .line = 1};
  char *rest = string_format("%s", preprocessed);
  for (const char *text; (text = strsep(&rest, "\n"));) {
    if (text_starts_with(text, "#line ")) {
      read_place(word_after(text, "#line "), &next);
      continue;
    }
    SourceLine *last = listing.count ? &listing.items[listing.count - 1] : NULL;
    if (last && text_ends_with(last->text, "&") && strchr(text, '&'))
      last->text =
          string_format("%.*s%s", (int)strlen(last->text) - 1, last->text, strchr(text, '&') + 1);
    else if (*text)
      require(VECTOR_PUSH(&listing, (SourceLine){text, next.file, next.line}));
    next.line++;
  }
  return listing;
}

void listing_write(const Listing *listing, const char *path) {
  Words lines = {0};
  FOR_EACH (line, listing)
    ADD(&lines, string_format("#line \"%s\" %u\n%s\n", line->file, line->line, line->text));
  const char *text = words_join(&lines, "");
  file_write(path, (Bytes){(const uint8_t *)text, strlen(text)});
}

const char *listing_directive(const SourceLine *line, const char *sentinel) {
  const char *text = after_blanks(line->text);
  if (strncasecmp(text, sentinel, strlen(sentinel)) != 0) return NULL;
  return after_blanks(text + strlen(sentinel));
}

static char *word_at(const char *text) {
  char *word = string_format("%.*s", (int)name_length(text), text);
  for (char *letter = word; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
  return word;
}

// Any word may come first, and only these after it.
static const char later_words[] = "data enter exit teams distribute parallel do simd loop masked "
                                  "master taskloop sections workshare workdistribute";

const char *listing_construct(const SourceLine *line) {
  const char *text = listing_directive(line, "!$omp"), *name = "";
  while (text && name_length(text)) {
    const char *word = word_at(text);
    bool is_first = !*name || strcmp(name, "end") == 0;
    bool is_update = strcmp(name, "target") == 0 && strcmp(word, "update") == 0;
    if (!is_first && !is_update && !is_one_of(word, later_words)) break;
    name = string_format("%s%s", name, word);
    text = after_blanks(text + strlen(word));
  }
  return name;
}

// A loop's END directive may be left out, so one that follows a later loop's is that loop's.
size_t listing_end_directive(const Listing *listing, size_t start) {
  const char *name = listing_construct(&listing->items[start]);
  const char *end = string_format("end%s", name);
  unsigned depth = 0;
  for (size_t at = start + 1; *name && at < listing->count; at++) {
    const char *other = listing_construct(&listing->items[at]);
    if (strcmp(other, name) == 0) depth++;
    if (strcmp(other, end) == 0 && !depth--) return at;
  }
  return start;
}

// 1 for a DO statement that END DO closes, -1 for that, and 0 for any other.
static int loop_step(const char *text) {
  text = after_blanks(text + strspn(text, " 0123456789"));
  const char *after = after_blanks(text + name_length(text));
  if (*after == ':' && after[1] != ':') return loop_step(after + 1);
  const char *first = word_at(text);
  if (strcmp(first, "do") == 0) return !*after || isalpha((unsigned char)*after);
  bool is_end = strcmp(first, "end") == 0 && strcmp(word_at(after), "do") == 0;
  return is_end || (strcmp(first, "enddo") == 0 && *after != '=') ? -1 : 0;
}

// A line that holds several statements, or a loop that a label ends, is not followed.
static size_t end_of_loop(const Listing *listing, size_t start) {
  int depth = 0;
  for (size_t at = start + 1; at < listing->count; at++) {
    depth += loop_step(listing->items[at].text);
    if (depth <= 0) return at > start + 1 ? at : start;
  }
  return start;
}

size_t listing_end_of_construct(const Listing *listing, size_t start) {
  size_t end = listing_end_directive(listing, start);
  if (end != start) return end;
  const char *name = listing_construct(&listing->items[start]);
  return is_one_of(name, "*do *simd *loop *distribute") ? end_of_loop(listing, start) : start;
}
