// What the passes tell the runtime so that it can put off the wait after a construct: see "Queued
// launches" in docs/architecture.md.
#pragma once

#include <stdint.h>

// This thread's next construct may return before its work is done. Only plain computation follows
// it, up to another construct or the second function.
#define QUEUE_NEXT_SYMBOL "__ferry_queue_next"
#define WAIT_SYMBOL "__ferry_wait_for_queued"

// These stand for __kmpc_omp_target_task_alloc and __kmpc_omp_task_with_deps, and the second counts
// as a construct. The task's entry may be called, and may return, with work queued.
#define MAKE_LINK_SYMBOL "__ferry_make_link"
#define SUBMIT_LINK_SYMBOL "__ferry_submit_link"

// A pointer that a kernel may follow: a parameter, or one that lies `offset` bytes after where a
// parameter points. Parameters count from the one after the launch environment.
typedef struct {
  uint16_t parameter, offset;
} FollowedPointer;

enum { PARAMETER_ITSELF = UINT16_MAX, MOST_FOLLOWED_POINTERS = 61 };

// Of a kernel that does not call the host, and reaches nothing but the device's own memory and what
// these pointers point into. In the image it follows the kernel's name with the suffix, and ends
// with its last pointer. Other kernels have none.
//
// NVIDIA's driver does not say which kernel has faulted, and the device's memory is lost by then.
// So there the kernel and its variants take one more parameter, an address in the host's memory.
// Unless that is null, they begin by writing the start mark to it. To load the address from
// anywhere else would take long enough for another thread's fault to come first.
typedef struct {
  uint32_t start_mark; // not 0
  uint32_t count;
  FollowedPointer pointers[MOST_FOLLOWED_POINTERS];
} KernelReach;

#define REACH_SUFFIX "_reach"
