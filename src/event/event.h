// The stream of what the runtime does, for the subscribers in src/observe. With no subscriber an
// event costs one load and a branch. Events are delivered on the thread that caused them, never
// under a mapping table's lock, and what they point at lasts only for the call.
#pragma once

#include "base/util.h"

#include <stdatomic.h>

typedef enum {
  EVENT_DEVICE_OPENED,
  EVENT_CONSTRUCT_BEGAN,
  EVENT_CONSTRUCT_ENDED,
  EVENT_MAPPED,   // host data got a device copy
  EVENT_UNMAPPED, // and lost it
  EVENT_COPY,     // a copy was queued
  EVENT_LAUNCH,   // a kernel was queued
} EventKind;

typedef enum {
  CONSTRUCT_TARGET,
  CONSTRUCT_ENTER_DATA,
  CONSTRUCT_EXIT_DATA,
  CONSTRUCT_UPDATE,
} ConstructKind;

typedef struct {
  EventKind kind;
  int device;       // as the program numbers it
  const char *site; // the construct, encoded as base/source.h reads it; may be NULL
  union {
    struct {
      const char *name, *arch;
    } opened;
    struct {
      ConstructKind kind;
      bool nowait;
    } construct;
    struct {
      const char *variable; // encoded; may be NULL
      uintptr_t host, device;
      size_t size;
      bool to_device; // for copies
    } data;
    struct {
      const char *symbol;
      uint32_t teams[3], threads[3];
      uint64_t trip_count;
    } launch;
  };
} Event;

typedef struct Subscriber {
  void (*receive)(const Event *event);
  struct Subscriber *next; // the stream's own
} Subscriber;

// For good: `subscriber` has static storage, and subscribes once.
void event_subscribe(Subscriber *subscriber);

extern _Atomic(Subscriber *) event_subscribers;
void event_deliver(const Event *event);

static inline bool event_has_listeners(void) {
  return UNLIKELY(atomic_load_explicit(&event_subscribers, memory_order_relaxed));
}

// Takes the fields of an Event, and evaluates them only if somebody listens.
#define EMIT(...) (event_has_listeners() ? event_deliver(&(Event){__VA_ARGS__}) : (void)0)
