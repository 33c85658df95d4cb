// The host's half of printf in device code: see wire/format.h.
#pragma once

#include "runtime/host_call/reader.h"

typedef struct {
  char *text; // with a zero after it
  size_t size;
  MailWords counts; // one for each %n
} Formatted;

// Returns false, with errno set, if printf would fail or the text would pass LARGEST_MAIL. Either
// way the caller frees `formatted`, which starts all zero.
bool mail_format(const char *format, MailReader *values, Formatted *formatted);
