// The API's queues. Work normally goes straight to one of src/runtime's queues, on the caller's
// thread. What the host has to wait for, such as a host function, goes into a backlog instead, and
// so does all that follows until a thread of the queue's own has worked the backlog off. So no back
// end needs callbacks, and a call never blocks on one. Thread-safe.
#pragma once

#include "offload_api/device.h"
#include "runtime/stream/stream.h"

typedef struct Command Command;

struct Command {
  // Called exactly once if the command is accepted, even after earlier ones have failed.
  Error *(*run)(Stream *queue, const Command *command);
  bool blocks; // it may wait on the host, so the caller's thread must not run it
  bool is_launch;
  Bytes data; // the caller's; it is copied if the command has to wait
  union {
    struct {
      Place to, from;
      size_t size;
    } copy;
    struct {
      ol_symbol_handle_t symbol;
      Launch shape;
    } launch;
    struct {
      ol_host_function_cb_t function;
      void *argument;
    } call;
    ol_event_handle_t event;
  };
};

ol_device_handle_t ol_device_of_queue(ol_queue_handle_t queue);
// Fails if the queue has been destroyed, until its handle is given out again.
MUST_USE ol_result_t ol_check_queue(ol_queue_handle_t queue);

// `*was_accepted`, unless it is NULL, tells whether `run` has been or will be called.
MUST_USE ol_result_t ol_submit(ol_queue_handle_t queue, const Command *command, bool *was_accepted);
// For a command's `run`: the first failure of the queue's work since olSyncQueue, or NULL.
const Error *ol_failure_so_far(ol_queue_handle_t queue);
// Runs the command to its end, on an open device.
MUST_USE ol_result_t ol_run_now(ol_device_handle_t device, const Command *command);

// Waits for each queue of the device that may have a kernel in it. Failures stay with the queues.
void ol_wait_for_launches(ol_device_handle_t device);
void ol_destroy_all_queues(void);
