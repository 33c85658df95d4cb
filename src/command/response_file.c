#include "command/response_file.h"

#include "command/command.h"
#include "command/system.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { DEEPEST_NESTING = 16, LONGEST_COMMAND = 100 * KIB };

static Error *add_expanded(const char *argument, int depth, Words *words);

// Unquotes the word at *at into `room`, which is as long as the text, and returns a copy.
static char *read_word(const uint8_t **at, const uint8_t *end, char *room) {
  const uint8_t *next = *at;
  char *word = room;
  for (int quote = 0; next < end && (quote || !isspace(*next)); next++) {
    if (*next == '\\' && next + 1 < end)
      *word++ = (char)*++next;
    else if (quote ? *next == quote : *next == '"' || *next == '\'')
      quote = quote ? 0 : *next;
    else
      *word++ = (char)*next;
  }
  *at = next;
  return string_format("%.*s", (int)(word - room), room);
}

static Error *add_contents(Bytes text, int depth, Words *words) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  const uint8_t *at = text.data, *end = at + text.size;
  if (text.size >= 3 && memcmp(at, byte_order_mark, 3) == 0) at += 3;
  char *room = malloc(text.size + 1);
  if (!room) return error_out_of_host_memory();
  for (;;) {
    while (at < end && isspace(*at)) at++;
    if (at == end) return NULL;
    TRY(add_expanded(read_word(&at, end, room), depth + 1, words));
  }
}

static Error *add_expanded(const char *argument, int depth, Words *words) {
  Bytes text = {0};
  if (*argument == '@') error_free(file_map(argument + 1, &text));
  if (!text.data) return VECTOR_PUSH(words, argument);
  if (depth == DEEPEST_NESTING)
    return error_new(ERROR_INVALID, "%s is nested %d deep, and may include itself", argument,
                     depth);
  return add_contents(text, depth, words);
}

Error *response_files_expand(char **arguments, Words *words) {
  for (; *arguments; arguments++) TRY(add_expanded(*arguments, 0, words));
  return NULL;
}

Error *response_file_read(Bytes text, Words *words) { return add_contents(text, 0, words); }

// Closes the stream, which may be NULL. Returns whether all went well.
static bool write_words(FILE *stream, const char *const *words, size_t count) {
  for (size_t i = 0; stream && i < count; i++) {
    for (const char *letter = words[i]; *letter; letter++)
      fprintf(stream, "%s%c", isalnum((unsigned char)*letter) ? "" : "\\", *letter);
    fputc('\n', stream);
  }
  return stream && fclose(stream) == 0;
}

void response_file_write(const char *path, const Words *words) {
  if (!write_words(fopen(path, "w"), words->items, words->count))
    die(error_new(ERROR_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno)));
}

void response_file_shorten(Words *command) {
  size_t length = 0;
  FOR_EACH (word, command) length += strlen(*word) + 1;
  if (length <= LONGEST_COMMAND) return;

  int file = memfd_create("ferry-arguments", 0), copy = file < 0 ? -1 : dup(file);
  if (!write_words(copy < 0 ? NULL : fdopen(copy, "w"), command->items + 1, command->count - 1))
    die(error_new(ERROR_UNAVAILABLE, "cannot pass on the long command line: %s", strerror(errno)));
  command->count = 1;
  ADD(command, string_format("@/proc/self/fd/%d", file));
}
