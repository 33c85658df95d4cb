#include "toolchain/dialects.h"

#include "command/system.h"
#include "toolchain/build_folder.h"

#include <string.h>

static const char linker_flags[] = "--whole-archive --no-whole-archive --export-dynamic";
static const char linker_options[] = "-soname -version-script -retain-symbols-file -rpath-link";

// Meson also asks the older flang for a list of dependencies, which it can do without.
static Words for_flang(const Words *words) {
  bool is_mesons = words_contain(words, "-module");
  Words result = {0};
  for (size_t i = 0; i < words->count; i++) {
    const char *word = words->items[i], *value = NULL;
    bool is_pair =
        option_takes_value(word) || is_one_of(word, "-module") || is_one_of(word, linker_options);
    if (is_pair && i + 1 < words->count) value = words->items[++i];
    if (is_one_of(word, linker_flags))
      ADD(&result, "-Xlinker", word);
    else if (is_one_of(word, linker_options) && value)
      ADD(&result, "-Xlinker", word, "-Xlinker", value);
    else if (strcmp(word, "-module") == 0)
      ADD(&result, "-module-dir", value);
    else if (!is_one_of(word, "-Minform=*") && !(is_mesons && is_one_of(word, "-MD -MQ -MF")))
      ADD(&result, word, value);
  }
  return result;
}

// For a program of several languages, whichever of them links.
static void replace_older_flangs_libraries(Words *words) {
  for (size_t i = 0; i + 1 < words->count; i++) {
    if (strcmp(words->items[i], "-lflang") != 0 || strcmp(words->items[i + 1], "-lpgmath") != 0)
      continue;
    words->items[i] = "-lflang_rt.runtime";
    words->items[i + 1] = "-lm";
  }
}

static bool file_mentions(const char *path, const char *text) {
  Bytes bytes = {0};
  error_free(file_map(path, &bytes));
  return bytes_mention(bytes, text);
}

// dependency('openmp') fails on a value that it has no name for. The build itself keeps the
// compiler's version of OpenMP.
static bool is_old_mesons_openmp_probe(const CommandLine *line) {
  const char *folder = line->only_scans ? build_folder_being_probed() : NULL;
  if (!folder) return false;
  const char *log = string_format("%s/meson-logs/meson-log.txt", folder);
  if (!file_mentions(log, "\nVersion: 0.") && !file_mentions(log, "\nVersion: 1.0.") &&
      !file_mentions(log, "\nVersion: 1.1."))
    return false;
  FOR_EACH (word, &line->rest)
    if (is_one_of(*word, "*/testfile.*") && file_mentions(*word, "# define _OPENMP\n")) return true;
  return false;
}

void dialects_translate(CommandLine *line, Language language) {
  if (language == LANGUAGE_FORTRAN) line->rest = for_flang(&line->rest);
  replace_older_flangs_libraries(&line->rest);
  if (is_old_mesons_openmp_probe(line)) ADD(&line->rest, "-fopenmp-version=50");
}
