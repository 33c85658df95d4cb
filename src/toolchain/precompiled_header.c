#include "toolchain/precompiled_header.h"

#include "command/command.h"
#include "command/response_file.h"
#include "command/system.h"

#include <string.h>

// The first word of the file. The others are pairs of an option and its value.
#define MAGIC "FerryPrecompiledHeader1"

// An option for the preprocessor, however it was spelled.
typedef struct {
  const char *name, *value; // both NULL for any other word
  size_t length;            // in words
} Option;

// CMake passes these by -Xclang, so that the driver does not look for a precompiled header itself.
static Option read_for_front_end(const char *const *words, size_t count) {
  if (count >= 4 && is_one_of(words[1], "-include -include-pch") && !strcmp(words[2], "-Xclang"))
    return (Option){words[1], words[3], 4};
  return (Option){.length = MIN(count, 2)};
}

static Option read_option(const Words *line, size_t at) {
  static const char *const names[] = {"-include-pch", "-include", "-imacros", "-isystem", "-iquote",
                                      "-idirafter",   "-I",       "-D",       "-U"};
  const char *const *words = line->items + at;
  size_t count = line->count - at;
  if (strcmp(*words, "-Xclang") == 0) return read_for_front_end(words, count);
  bool is_pair = option_takes_value(*words) && count > 1;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const char *joined = word_after(*words, names[i]);
    if (joined && is_pair && !*joined) return (Option){names[i], words[1], 2};
    if (joined && *joined && *joined != '-') return (Option){names[i], joined, 1};
  }
  return (Option){.length = is_pair ? 2 : 1};
}

static bool is_named(Option option, const char *patterns) {
  return option.name && is_one_of(option.name, patterns);
}

// A name that is no file here may be one along the search path.
static const char *absolute(const char *path) {
  return file_exists(path) ? folder_above(path, 0) : path;
}

static const char *output_of(const Words *words) {
  const char *output = NULL;
  for (size_t i = 0; i < words->count; i += read_option(words, i).length) {
    const char *joined = word_after(words->items[i], "-o");
    if (joined) output = *joined || i + 1 == words->count ? joined : words->items[i + 1];
  }
  return output;
}

CommandLine precompiled_header_split_off(CommandLine *line, const char *header) {
  CommandLine check = {.has_input = true, .only_scans = true};
  Words left = {0};
  for (size_t i = 0, length; i < line->rest.count; i += length) {
    const char *const *words = line->rest.items + i;
    length = read_option(&line->rest, i).length;
    bool is_other_input = **words != '-' && *words != header;
    bool asks_for_output = length == 2 && strcmp(words[1], "-emit-pch") == 0;
    for (size_t k = 0; k < length; k++) {
      if (*words != header) ADD(&left, words[k]);
      if (!is_other_input && !asks_for_output) ADD(&check.rest, words[k]);
    }
  }
  if (!output_of(&check.rest)) ADD(&check.rest, "-o", string_format("%s.pch", header));
  ADD(&check.rest, "-fsyntax-only", "-Qunused-arguments");
  line->rest = left;
  return check;
}

void precompiled_header_write(const CommandLine *check, const char *header) {
  Words words = {0};
  ADD(&words, MAGIC);
  for (size_t i = 0; i < check->rest.count;) {
    Option option = read_option(&check->rest, i);
    if (option.name)
      ADD(&words, option.name, is_named(option, "-D -U") ? option.value : absolute(option.value));
    i += option.length;
  }
  ADD(&words, "-include", absolute(header));
  response_file_write(output_of(&check->rest), &words);
}

// Leaves `pairs` empty if the file is not one of Ferry's.
static Error *read_file(const char *path, Words *pairs) {
  Bytes file = {0};
  TRY(file_map(path, &file));
  if (!bytes_start_with(file, MAGIC "\n")) return NULL;
  Words words = {0};
  TRY(response_file_read(file, &words));
  for (size_t i = 1; i + 1 < words.count; i += 2) ADD(pairs, words.items[i], words.items[i + 1]);
  return NULL;
}

static Error *read_named(const char *path, Words *pairs) {
  TRY(error_wrap(read_file(path, pairs), "-include-pch"));
  if (pairs->count) return NULL;
  return error_advise(
      error_new(ERROR_INVALID, "%s was not precompiled by Ferry, so it fits no device", path),
      "make it again with `ferry cc` or `ferry c++`");
}

// As clang does for -include. Returns whether there is one, of any compiler's.
static bool read_beside(const char *header, Words *pairs) {
  const char *path = string_format("%s.pch", header);
  if (!file_exists(path)) path = string_format("%s.gch", header);
  error_free(read_file(path, pairs));
  return file_exists(path);
}

// A precompiled header comes first, and an -include of what it holds adds nothing. The driver would
// look for precompiled headers again, so every -include goes past it.
static Words substitute(const Words *line, const Words *pairs) {
  Words result = {0}, included = {0}, folders = {0};
  for (size_t i = 0; i < pairs->count; i += 2) {
    Option option = {pairs->items[i], pairs->items[i + 1]};
    if (is_named(option, "-include"))
      ADD(&included, option.value);
    else
      ADD(is_named(option, "-D -U -imacros") ? &result : &folders, option.name, option.value);
  }
  FOR_EACH (header, &included) ADD(&result, "-Xclang", "-include", "-Xclang", *header);
  for (size_t i = 0; i < line->count;) {
    Option option = read_option(line, i);
    if (is_named(option, "-include") && !words_contain(&included, absolute(option.value)))
      ADD(&result, "-Xclang", "-include", "-Xclang", option.value);
    for (size_t end = i + option.length; i < end; i++)
      if (!is_named(option, "-include -include-pch")) ADD(&result, line->items[i]);
  }
  words_append(&result, &folders);
  return result;
}

Error *precompiled_header_expand(CommandLine *line) {
  Words named = {0}, beside = {0};
  bool is_used = false;
  for (size_t i = 0; i < line->rest.count;) {
    Option option = read_option(&line->rest, i);
    if (is_named(option, "-include-pch") && !named.count) TRY(read_named(option.value, &named));
    // The one that lies beside a header that is being precompiled is the output of the last run.
    if (is_named(option, "-include") && !is_used)
      is_used = read_beside(option.value, line->headers.count ? &(Words){0} : &beside);
    i += option.length;
  }
  if (is_used || named.count) line->rest = substitute(&line->rest, named.count ? &named : &beside);
  return NULL;
}
