#include "toolchain/shims/linker_script.h"

#include "command/command.h"
#include "toolchain/command_line.h"

#include <string.h>

#define SEPARATORS " \t\r\n,;"

// A name in quotes keeps its opening one, so that it is no keyword.
static Words tokens_of(const char *text) {
  Words tokens = {0};
  while (*(text += strspn(text, SEPARATORS))) {
    if (word_after(text, "/*")) {
      const char *end = strstr(text + 2, "*/");
      text = end ? end + 2 : text + strlen(text);
      continue;
    }
    size_t length = *text == '"' ? 1 + strcspn(text + 1, "\"") : strcspn(text, SEPARATORS "()\"");
    length = MAX(length, 1);
    ADD(&tokens, string_format("%.*s", (int)length, text));
    text += length + (*text == '"' && text[length]);
  }
  return tokens;
}

typedef struct {
  const char *const *next, *const *end;
} Reader;

static bool take(Reader *reader, const char *token) {
  bool is_next = reader->next < reader->end && strcmp(*reader->next, token) == 0;
  reader->next += is_next;
  return is_next;
}

// From "(" to its ")".
static void read_list(Reader *reader, Words *words) {
  if (!take(reader, "(")) return;
  bool is_as_needed = false;
  while (reader->next < reader->end) {
    if (take(reader, ")")) {
      if (!is_as_needed) return;
      is_as_needed = false;
      ADD(words, "--pop-state");
    } else if (take(reader, "AS_NEEDED")) {
      is_as_needed = take(reader, "(");
      ADD(words, "--push-state", "--as-needed");
    } else {
      const char *name = *reader->next++;
      ADD(words, name + (*name == '"'));
    }
  }
}

static void read_command(Reader *reader, LinkerScript *script) {
  const char *command = *reader->next++;
  bool is_group = strcmp(command, "GROUP") == 0;
  if (is_group) ADD(&script->words, "--start-group");
  if (is_one_of(command, "INPUT GROUP STARTUP")) read_list(reader, &script->words);
  if (is_group) ADD(&script->words, "--end-group");
  if (strcmp(command, "SEARCH_DIR") == 0) read_list(reader, &script->folders);
  if (is_one_of(command, "OUTPUT_FORMAT OUTPUT_ARCH")) read_list(reader, &(Words){0});
  script->does_more |= !is_one_of(command, "INPUT GROUP SEARCH_DIR OUTPUT_FORMAT OUTPUT_ARCH");
}

LinkerScript linker_script_read(Bytes file) {
  LinkerScript script = {0};
  if (!file.size || file.size > INT32_MAX || memchr(file.data, 0, file.size)) return script;
  const Words tokens = tokens_of(string_format("%.*s", (int)file.size, (const char *)file.data));
  if (!tokens.count) return script;
  for (Reader reader = {tokens.items, tokens.items + tokens.count}; reader.next < reader.end;)
    read_command(&reader, &script);
  return script;
}
