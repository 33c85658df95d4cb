// Notices uploads of bytes that the device has had before. It remembers a fixed number of ranges,
// so it may miss some in a program that moves very many. Thread-safe.
#pragma once

#include "base/util.h"
#include "platform/lock.h"

typedef enum {
  RESEND_NONE,
  RESEND_UNCHANGED,  // the bytes of the last upload, with no download between
  RESEND_ROUND_TRIP, // the bytes that were last downloaded
} ResendKind;

typedef struct {
  ResendKind kind;
  unsigned times; // this upload, and any before it that could not be judged then
} Resend;

typedef struct {
  uintptr_t destination; // anything that tells the device sides apart, such as a device's number
  const void *host;
  size_t size;
} ResendRange;

typedef struct {
  ResendRange range;
  uint64_t sample, whole; // hashes of the bytes that last moved
  bool has_whole, came_back, was_same;
  uint64_t suspicions, next_check;
} ResendSlot;

// Large, so give it static storage. Set the first two fields.
typedef struct {
  // If not, a few bytes of each copy are read, and all of them only now and then, to confirm.
  bool is_exact;
  Lock lock;
  ResendSlot slots[4096];
} Resends;

// Before the bytes leave the host.
Resend resends_note_upload(Resends *resends, ResendRange range);
// After they have arrived there.
void resends_note_download(Resends *resends, ResendRange range);
