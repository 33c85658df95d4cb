// A point in a queue's work: see queue_record. One that stands in a backlog is not yet recorded on
// the device, so a waiter first waits for that. Events are never freed, but used again with the
// driver's once the last reference has gone. Thread-safe.
#pragma once

#include "runtime/stream/stream.h"

typedef struct QueueEvent {
  Device *device;
  Queue *queue;
  atomic_bool is_live; // for a front end whose handles are these

  // The rest is this module's own.
  bool is_timed;
  BackendEvent *handle;
  atomic_uint references;
  atomic_bool is_recorded; // after which the next two are constant
  Error *failure;          // of recording it, or of its queue's earlier work
  uint64_t time;           // by clock_now, on a synchronous device
  struct QueueEvent *next_idle;
} QueueEvent;

void queue_event_retain(QueueEvent *event);
void queue_event_release(QueueEvent *event);

MUST_USE Error *queue_event_wait(QueueEvent *event);
MUST_USE Error *queue_event_query(const QueueEvent *event, bool *is_reached);
// Both are timed, of one device, and reached. It is negative if `later` was reached first.
MUST_USE Error *queue_event_time_between(const QueueEvent *earlier, const QueueEvent *later,
                                         int64_t *nanoseconds);

// For a stream's owner. An event may be recorded again, and then stands for the later point.
MUST_USE Error *queue_event_acquire(Device *device, bool is_timed, QueueEvent **event);
MUST_USE Error *queue_event_record(QueueEvent *event, Stream *stream, const Error *earlier_failure);
// Whether queue_event_hold_up would wait on the host.
bool queue_event_blocks(const QueueEvent *event, const Device *waiter);
// Makes the later work of `stream`, which is `waiter`'s, wait for the event.
MUST_USE Error *queue_event_hold_up(QueueEvent *event, const Device *waiter, Stream *stream);
