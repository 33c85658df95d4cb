// What the checker knows of each byte. Mapped data has two copies, each with a state of its own:
//
//   after a copy             both WATCHED
//   one side writes          it is WRITTEN, and its page is listed
//   the next event settles   it has neither bit, so further writes are free; the other is STALE
//
// Code that is not instrumented writes unseen. So a bad byte counts only while it keeps the value
// that it had when it was marked.
#pragma once

#include "observe/check/records/shadow.h"

enum {
  STATE_HOST = 1 << 0,   // the host's heap, globals or stack
  STATE_DEVICE = 1 << 1, // a mapping's device copy, or an allocation
  STATE_GAP = STATE_HOST | STATE_DEVICE,

  STATE_WATCHED = 1 << 2, // this side has not written it since it was last copied
  STATE_WRITTEN = 1 << 3,

  STATE_STALE = 1 << 4,                       // the other copy is newer
  STATE_UNDEFINED = 1 << 5,                   // it holds POISON
  STATE_LOST = STATE_STALE | STATE_UNDEFINED, // a newer value was thrown away
  STATE_BAD = STATE_LOST,                     // the field that holds one of those three

  STATE_SENT = 1 << 6,    // by a nowait region that nobody has waited for
  STATE_FETCHED = 1 << 7, // likewise

  STATE_VALUE = STATE_WATCHED | STATE_WRITTEN | STATE_BAD, // all that a copy settles
};

// Whether a byte of a mapping's device copy has a value that a kernel gave it.
static inline bool state_is_own(uint8_t state) { return !(state & (STATE_WATCHED | STATE_BAD)); }

enum { POISON = 0xfa }; // a huge negative number in any type, and no valid pointer

extern Shadow states;
extern Shadow old_values; // of the bytes that are STALE or LOST

// One lock guards all the checker's records. It comes after a mapping table's, and nothing under it
// calls the dynamic linker, whose own lock is held around free.
void check_lock(void);
void check_unlock(void);
static inline void check_leave_scope(const bool *held) { check_unlock(); }
#define HOLD_RECORDS()                                                                             \
  const bool holds_records_ __attribute__((cleanup(check_leave_scope), unused)) =                  \
      (check_lock(), true)
bool check_holds_lock(void);
// These two need the lock. The first returns false if nobody called the second before `deadline`,
// which is by clock_now.
bool check_wait(uint64_t deadline);
void check_wake(void);

MUST_USE Error *state_start(void);
// The checker cannot go on without its records, so these end the program if memory is out.
void check_require(Error *error);
__attribute__((returns_nonnull)) void *check_clone(const void *object, size_t size);

// Whether the states of that device's memory are kept, as the host's are.
bool state_is_tracked(int device);
// Before the device's first construct.
void state_track(int device);
