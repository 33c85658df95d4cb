#include "toolchain/preprocessed.h"

#include "command/system.h"

#include <string.h>

// The directive's words, with one space after each.
static const char *plain_words(const char *begin, const char *end) {
  Words words = {0};
  words_add_split(&words, string_format("%.*s", (int)(end - begin), begin), "#( \t\r");
  return string_format("%s ", words_join(&words, " "));
}

// Data constructs are the host's business alone.
static bool needs_device_code(const char *directive) {
  const char *construct = word_after(directive, "pragma omp target ");
  if (construct)
    return !word_after(construct, "data ") && !word_after(construct, "enter ") &&
           !word_after(construct, "exit ") && !word_after(construct, "update ");
  if (word_after(directive, "pragma omp metadirective ")) return strstr(directive, "target ");
  return word_after(directive, "pragma omp declare target ") ||
         word_after(directive, "pragma omp begin declare target ");
}

static bool has_device_code(Bytes text) {
  const char *end = (const char *)text.data + text.size;
  for (const char *at = (const char *)text.data; (at = memchr(at, '#', (size_t)(end - at)));) {
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    if (!line_end) line_end = end;
    if (memmem(at, (size_t)(line_end - at), "target", strlen("target")) &&
        needs_device_code(plain_words(at, line_end)))
      return true;
    at = line_end;
  }
  return bytes_mention(text, "omp::directive(target");
}

Error *preprocessed_check(const CommandLine *line) {
  FOR_EACH (source, &line->preprocessed_sources) {
    // What cannot be read twice is taken to have some. A missing file is for the compiler to
    // report.
    Bytes text = {0};
    Error *unreadable = file_map(*source, &text);
    bool is_unfit =
        unreadable ? file_exists(*source) || strcmp(*source, "-") == 0 : has_device_code(text);
    error_free(unreadable);
    if (is_unfit)
      return error_advise(
          error_new(ERROR_INVALID,
                    "%s is preprocessed for the host alone, and its kernels would be lost",
                    *source),
          "compile the original source, which is preprocessed once for each device");
  }
  return NULL;
}
