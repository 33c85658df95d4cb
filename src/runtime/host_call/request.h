// Doing what one request from device code asks: see wire/mailbox.h. Nothing in it is trusted.
#pragma once

#include "base/vector.h"
#include "image/elf.h"
#include "runtime/host_call/fortran.h"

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

// Replaces the contents of `reply`. A call that fails as it would in C is no error; a request that
// no sound device runtime would make is. `fortran` may be NULL.
MUST_USE Error *mail_request_serve(const uint64_t *request, size_t count,
                                   const FortranLibrary *fortran, MailWords *reply);
