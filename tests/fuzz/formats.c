// A printf format and its values, as device code sends them: a string, and then words.
#include "fuzz.h"
#include "runtime/host_call/format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *format = strndup((const char *)data, size);
  size_t start = MIN(size, strlen(format) + 1), count = (size - start) / sizeof(uint64_t);
  uint64_t *words = malloc(count * sizeof *words + 1);
  memcpy(words, data + start, count * sizeof *words);
  Formatted formatted = {0};
  if (mail_format(format, &(MailReader){words, words + count}, &formatted))
    touch(formatted.text, formatted.size + 1);
  free(formatted.text);
  VECTOR_FREE(&formatted.counts);
  free(words);
  free(format);
  return 0;
}
