// Calls to the host: see wire/mailbox.h.
#pragma once

#include "device/libc/libc.h"
#include "wire/mailbox.h"

typedef struct {
  const void *data;
  size_t size;
} Blob;

// Where a format's arguments lie. Each has its own alignment, up to `most_alignment`.
typedef struct {
  const char *next;
  size_t most_alignment;
} Values;

typedef struct {
  MailOperation operation;
  uint64_t numbers[MAIL_NUMBERS];
  Blob blobs[MAIL_BLOBS];
  Values values; // if its alignment is not 0, the first blob is their format
  void *reply;   // receives the reply's blob, whose size the numbers bound
  int error;     // the reply's
} Mail;

static inline Blob blob_of(const char *string) { return (Blob){string, strlen(string)}; }

// Returns the host's result, and sets errno if the host did.
int64_t mail_call(Mail *mail);
// The same, but it leaves errno alone and does not make the image ask for a mailbox. Without one it
// returns -1.
int64_t mail_call_if_served(Mail *mail);
