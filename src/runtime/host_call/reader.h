// Reading the words of a request from device code: see wire/mailbox.h.
#pragma once

#include "base/vector.h"
#include "image/elf.h"

typedef VECTOR(uint64_t) MailWords;

// Once it has run out it is damaged, and yields zeros and empty blobs.
typedef struct {
  const uint64_t *next, *end;
  bool is_damaged;
} MailReader;

static inline uint64_t mail_take_word(MailReader *reader) {
  reader->is_damaged |= reader->next == reader->end;
  return reader->is_damaged ? 0 : *reader->next++;
}

static inline Bytes mail_take_blob(MailReader *reader) {
  uint64_t size = mail_take_word(reader), words = divide_up(size, sizeof *reader->next);
  reader->is_damaged |= words > (uint64_t)(reader->end - reader->next);
  if (reader->is_damaged) return (Bytes){(const uint8_t *)"", 0};
  reader->next += words;
  return (Bytes){(const uint8_t *)(reader->next - words), size};
}
