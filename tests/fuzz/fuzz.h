// What the libFuzzer targets share. tests/long/fuzz builds and runs them.
#pragma once

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline bool succeeds(Error *error) {
  bool is_fine = !error;
  error_free(error);
  return is_fine;
}

// Reads every byte, so that the sanitizer sees a result that lies outside the input.
static inline void touch(const void *data, size_t size) {
  for (size_t i = 0; i < size; i++) (void)((const volatile uint8_t *)data)[i];
}

static inline void touch_string(const char *text) { touch(text, strlen(text) + 1); }
