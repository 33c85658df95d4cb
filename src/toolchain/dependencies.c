#include "toolchain/dependencies.h"

#include "base/file.h"
#include "base/text.h"
#include "command/system.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

static const char *with_suffix_d(const char *path) {
  const char *dot = strrchr(basename(path), '.');
  return string_format("%.*s.d", (int)(dot ? (size_t)(dot - path) : strlen(path)), path);
}

static const char *list_path(const CommandLine *line) {
  const char *named = NULL;
  bool is_written = false;
  for (size_t i = 0; i < line->rest.count; i++) {
    const char *word = line->rest.items[i], *value = NULL;
    if (option_takes_value(word) && i + 1 < line->rest.count) value = line->rest.items[++i];
    is_written |= is_one_of(word, "-MD -MMD -Wp,-MD,* -Wp,-MMD,*");
    if (is_one_of(word, "-Wp,-MD,* -Wp,-MMD,*")) named = strrchr(word, ',') + 1;
    if (word_after(word, "-MF")) named = value ? value : word_after(word, "-MF");
  }
  if (!is_written || line->sources.count != 1) return NULL;
  if (named) return named;
  return with_suffix_d(line->output ? line->output : basename(*line->sources.items));
}

Dependencies dependencies_watch(CommandLine *line) {
  Dependencies dependencies = {list_path(line), words_contain(&line->rest, "-MP")};
  if (!dependencies.path) return dependencies;
  if ((dependencies.log = memfd_create("headers", 0)) < 0)
    die(error_new(ERROR_UNAVAILABLE, "cannot make a file in memory: %s", strerror(errno)));
  Words flags = {0};
  ADD(&flags, "-Xclang", "-header-include-file", "-Xclang",
      string_format("/proc/self/fd/%d", dependencies.log));
  words_append(&flags, &line->rest);
  line->rest = flags;
  return dependencies;
}

// The log escapes a name as C does, and the list as make does.
static const char *as_in_list(const char *logged) {
  while (word_after(logged, "./")) logged = word_after(logged, "./");
  char *name = string_format("%*s", (int)(2 * strlen(logged)), ""), *end = name;
  for (const char *letter = logged; *letter; letter++) {
    if (*letter == '\\' && letter[1]) letter++;
    if (strchr(" #$", *letter)) *end++ = *letter == '$' ? '$' : '\\';
    *end++ = *letter;
  }
  *end = '\0';
  return name;
}

static bool names(const char *rule, const char *name) {
  for (const char *found = rule; (found = strstr(found, name)); found++)
    if (found > rule && found[-1] == ' ' && strchr(" \n", found[strlen(name)])) return true;
  return false;
}

static size_t first_rule_length(const char *list) {
  const char *end = list;
  while (*end && *end != '\n') end += *end == '\\' && end[1] ? 2 : 1;
  return (size_t)(end - list);
}

void dependencies_complete(const Dependencies *dependencies, const char *extra) {
  Bytes file = {0};
  error_free(file_map(dependencies->path, &file)); // it may be a stream
  if (!file.size) return;
  const char *list = string_format("%.*s", (int)file.size, (const char *)file.data);
  Buffer log = {0};
  require(file_read_all(dependencies->log, &log));
  Words headers = {0}, missing = {0};
  if (log.count) words_add_split(&headers, (const char *)log.items, "\n");
  ADD(&headers, extra);
  FOR_EACH (header, &headers) {
    const char *name = as_in_list(*header);
    if (!names(list, name)) words_add_once(&missing, name);
  }
  if (!missing.count) return;
  size_t length = first_rule_length(list);
  const char *phony =
      dependencies->has_phony_rules ? string_format("%s:\n", words_join(&missing, ":\n")) : "";
  const char *whole = string_format("%.*s \\\n  %s%s%s", (int)length, list,
                                    words_join(&missing, " \\\n  "), list + length, phony);
  file_write(dependencies->path, (Bytes){(const uint8_t *)whole, strlen(whole)});
}

// Linkers give each file a line in the first rule, and an empty rule of its own. The wrapper has
// removed its own object by now.
void dependencies_prune_link(const Words *line) {
  const char *path = words_last_after(line, "--dependency-file=");
  Bytes file = {0};
  if (path) error_free(file_map(path, &file));
  if (!file.size) return;
  Words lines = {0};
  words_add_split(&lines, string_format("%.*s", (int)file.size, (const char *)file.data), "\n");
  Words kept = {0};
  FOR_EACH (text, &lines) {
    bool is_ours = temporary_folder_exists() && strstr(*text, temporary_folder());
    if (!is_ours && !strstr(*text, ".image.wrapper-"))
      ADD(&kept, *text);
    else if (!text_ends_with(*text, "\\"))
      ADD(&kept, ""); // it may have ended the first rule
  }
  const char *whole = string_format("%s\n", words_join(&kept, "\n"));
  file_write(path, (Bytes){(const uint8_t *)whole, strlen(whole)});
}
