#include "cli/assembler.h"

#include "base/text.h"
#include "cli/cli.h"
#include "cli/system.h"
#include "cli/toolkit.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A note is this, and then the assembler's arguments, each with its terminating zero.
static const char note_magic[] = "ferry: to be assembled";

static const char *real_tool(const char *name) {
  Toolkit toolkit = {0};
  require(toolkit_find(NULL, &toolkit));
  return string_format("%s/bin/%s", toolkit.folder, name);
}

int stand_in_for_ptxas(char **arguments) {
  const char *output = NULL;
  for (char **word = arguments; *word; word++)
    if (strcmp(*word, "-o") == 0 || strcmp(*word, "--output-file") == 0) output = word[1];
  if (!output) die(error_new(ERROR_INVALID, "this ptxas only serves clang's device link"));
  FILE *note = fopen(output, "w");
  if (note) fwrite(note_magic, sizeof note_magic, 1, note);
  for (char **word = arguments; note && *word; word++) fwrite(*word, strlen(*word) + 1, 1, note);
  if (!note || fclose(note) != 0)
    die(error_new(ERROR_UNAVAILABLE, "cannot write %s: %s", output, strerror(errno)));
  return 0;
}

// Returns whether the file is a note. The words are copies, since the assembler overwrites it.
static bool read_note(const char *path, bool is_whole_program, Words *command) {
  Bytes note = {0};
  error_free(file_map(path, &note));
  const char *start = (const char *)note.data;
  if (note.size < sizeof note_magic || memcmp(start, note_magic, sizeof note_magic) != 0 ||
      start[note.size - 1])
    return false;
  ADD(command, real_tool("ptxas"));
  for (size_t at = sizeof note_magic; at < note.size; at += strlen(start + at) + 1) {
    bool asks_for_a_part = strcmp(start + at, "-c") == 0;
    ADD(command, asks_for_a_part && is_whole_program ? "--extensible-whole-program"
                                                     : string_format("%s", start + at));
  }
  return true;
}

static bool is_part(const char *word) {
  return text_ends_with(word, ".cubin") || text_ends_with(word, ".o") ||
         text_ends_with(word, ".a") || text_starts_with(word, "-l");
}

static void assemble_noted_parts(const Words *link) {
  Words parts = {0};
  FOR_EACH (word, link) {
    if (is_part(*word)) ADD(&parts, *word);
  }
  FOR_EACH (part, &parts) {
    Words assemble = {0};
    if (read_note(*part, parts.count == 1, &assemble) && !program_succeeds(&assemble))
      exit(EXIT_FAILURE);
  }
}

// nvlink takes a file of any other name for a host's object.
static const char *named_as_cubin(const char *part) {
  const char *link = string_format("%s/%s.cubin", temporary_folder(), basename(part));
  char whole[PATH_MAX];
  if (realpath(part, whole) && symlink(whole, link) == 0) return link;
  die(error_new(ERROR_UNAVAILABLE, "cannot make %s: %s", link, strerror(errno)));
}

int stand_in_for_nvlink_wrapper(const Words *wrapper) {
  assemble_noted_parts(wrapper);
  Words link = {0};
  ADD(&link, real_tool("nvlink"));
  for (size_t i = 1; i < wrapper->count; i++) {
    const char *word = wrapper->items[i];
    if (text_starts_with(word, "--cuda-path=")) continue;
    ADD(&link, text_ends_with(word, ".o") ? named_as_cubin(word) : word);
  }
  return !program_succeeds(&link);
}

int stand_in_for_nvlink(char **arguments) {
  Words link = {0};
  ADD(&link, real_tool("nvlink"));
  words_add_all(&link, (const char *const *)arguments);
  assemble_noted_parts(&link);
  program_become(&link);
}
