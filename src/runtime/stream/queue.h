// A stream that the program holds, and that any thread may give commands: a stream of CUDA, or a
// queue of the Offload API. Work normally goes straight to the device, on the caller's thread. What
// the host has to wait for, such as a host function, goes into a backlog instead, and so does all
// that follows until a thread of the queue's own has worked the backlog off. So no back end needs
// callbacks, and a call never blocks on one.
//
// A queue is never freed. One that has been destroyed is used again once its work has finished.
#pragma once

#include "runtime/stream/command.h"

// The device is open. `owner` is whatever the caller likes.
MUST_USE Error *queue_create(Device *device, Api api, void *owner, Queue **queue);
// The device's default_queue, which is made on first use. See runtime/stream/default_queue.h.
MUST_USE Error *queue_find_default(Device *device, Api api, Queue **queue);
// Its work goes on. Does nothing to a queue that has been destroyed.
void queue_destroy(Queue *queue);
// False once it has been destroyed, until it is given out again.
bool queue_is_live(const Queue *queue);
Device *queue_device(const Queue *queue);
Api queue_api(const Queue *queue);
void *queue_owner(const Queue *queue);

// For a walk over all queues, newest first, and destroyed ones too. Start with NULL.
Queue *queue_next(const Queue *queue);

// What runtime/stream/default_queue.c knows of a queue.
typedef struct {
  atomic_bool is_tied;    // false in a queue that has just been created
  _Atomic(uint64_t) work; // all that has been submitted, but for events without a time
  _Atomic(uint64_t) followed_work, followed_default_work; // by the default queue, and by this one
} QueueTie;
QueueTie *queue_tie(Queue *queue);

// Fails for what goes wrong at once. What goes wrong later is kept for queue_wait. A launch has
// packed arguments.
MUST_USE Error *queue_submit(Queue *queue, const Command *command);
// A new event, with one reference, that is reached when the work submitted so far has finished.
MUST_USE Error *queue_record(Queue *queue, bool is_timed, QueueEvent **event);
// Later work waits for the event, which may be of any device.
MUST_USE Error *queue_order_after(Queue *queue, QueueEvent *event);

// Waits for the work submitted so far. Returns the first failure since the last call, with the
// kernel's name, or else the device's lasting fault.
MUST_USE Error *queue_wait(Queue *queue);
// The same, but a failure stays with the queue.
void queue_settle(Queue *queue);
// Whether those would return at once. It never waits.
bool queue_is_finished(Queue *queue);
// The same, and if so what queue_wait would return.
MUST_USE Error *queue_query(Queue *queue, bool *is_finished);
// Whether a wait has seen all its work end. It does not ask the device.
bool queue_is_settled(const Queue *queue);
// Puts the names of the kernels that may have caused it before an error of the queue's device.
MUST_USE Error *queue_blame_kernels(const Queue *queue, Error *error);

// Before a program is unloaded: settles each of the device's queues that may have a kernel in it.
void queues_settle_launches(const Device *device);
// Before a binary goes, or the process ends: the same for all devices, and for all of CUDA's
// queues, whose commands refer to their caller's strings.
void queues_settle_for_exit(void);
// Waits for all of one API's queues on `device`, and returns the first failure.
MUST_USE Error *queues_wait(Api api, const Device *device);
// For the end of the process: tells the observers of the work that they have yet
// to hear of.
void queues_report(void);
// Waits for all of one API's queues, and destroys them.
void queues_destroy_all(Api api);
