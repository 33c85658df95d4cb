// Source places, settings, AMD's target ids, suppressions and response files.
#include "base/options.h"
#include "cli/check/suppressions.h"
#include "command/response_file.h"
#include "fuzz.h"
#include "image/amd_target.h"
#include "symbols/source.h"

#include <sys/mman.h>
#include <unistd.h>

static void read_strings(const char *text) {
  touch_string(source_at(text).chars);
  touch_string(source_variable_name(text, 0).chars);
  touch_string(source_kernel_name(text, NULL).chars);
  AmdTarget target;
  if (succeeds(amd_target_parse(text, &target))) touch_string(amd_target_name(&target).chars);
  for (size_t i = 0; i < option_row_count; i++) {
    Options parsed = {0};
    error_free(option_parse(&option_rows[i], text, &parsed));
  }
}

static void read_files(const uint8_t *data, size_t size) {
  static Journal journal;
  int file = memfd_create("input", 0);
  if (write(file, data, size) != (ssize_t)size) abort();
  Text argument = text_format("@/proc/self/fd/%d", file);
  journal.suppression_count = 0;
  error_free(suppressions_read(argument.chars + 1, &journal));
  // With an @ of its own the input could name any file.
  Words words = {0};
  if (!memchr(data, '@', size))
    error_free(response_files_expand((char *[]){argument.chars, NULL}, &words));
  FOR_EACH (word, &words) touch_string(*word);
  VECTOR_FREE(&words);
  close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  read_strings(text);
  free(text);
  read_files(data, size);
  return 0;
}
