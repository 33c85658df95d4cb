// Signals, queues, and the work that waits in them.
#include "base/range_tree.h"
#include "double.h"

enum { MOST_DEPENDENCIES = 5, TICKS_PER_KERNEL = 7000, LOADS_PER_STEP = 8 };

typedef struct Queue Queue;

typedef struct {
  hsa_signal_value_t value;
  unsigned users; // unfinished work that signals it or waits for it
  Queue *rung;    // if it is a doorbell
  unsigned timer; // the agent whose packet last left its time here, or 0
  uint64_t ticks;
} Signal;

struct Queue {
  hsa_queue_t visible;
  unsigned agent;
  uint64_t written, taken, done;
  bool is_timed;
  void (*callback)(hsa_status_t, hsa_queue_t *, void *);
  void *data;
};

typedef struct {
  unsigned agent;
  Signal *after[MOST_DEPENDENCIES], *done;
  Transfer transfer; // unless there is a queue
  Queue *queue;
  hsa_kernel_dispatch_packet_t dispatch; // all zero for a barrier
  uint64_t fingerprint;
} Work;

static RangeTree signals;
static VECTOR(Work) pending;
static uint64_t now;
static bool has_failed;

static Signal *live_signal(hsa_signal_t signal) {
  Signal *found = range_tree_get(&signals, signal.handle);
  insist(found, "a signal must have been created");
  return found;
}

static hsa_signal_t add_signal(Signal initial) {
  Signal *signal = malloc(sizeof *signal);
  insist(signal && !range_tree_put(&signals, (uintptr_t)signal, signal), "memory must last");
  *signal = initial;
  return (hsa_signal_t){(uintptr_t)signal};
}

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t count, const hsa_agent_t *agents,
                               hsa_signal_t *signal) {
  CALL();
  *signal = add_signal((Signal){value});
  return HSA_STATUS_SUCCESS;
}

static void add_work(Work work, const hsa_signal_t *after, size_t count, hsa_signal_t done) {
  for (size_t i = 0; i < count; i++)
    if (after[i].handle) (work.after[i] = live_signal(after[i]))->users++;
  if (done.handle) {
    work.done = live_signal(done);
    insist(work.done->value == 1 && !work.done->users++, "a completion signal must be fresh");
  }
  insist(!VECTOR_PUSH(&pending, work), "memory must last");
}

void queue_transfer(unsigned agent, Transfer transfer, uint32_t count, const hsa_signal_t *after,
                    hsa_signal_t done) {
  insist(done.handle && count <= MOST_DEPENDENCIES, "a copy needs a completion signal");
  for (uint32_t i = 0; i < count; i++) live_signal(after[i]);
  add_work((Work){agent, .transfer = transfer}, after, count, done);
}

// Kernels in one queue may overtake each other. Nothing overtakes a barrier.
static bool is_ready(const Work *work) {
  for (size_t i = 0; i < MOST_DEPENDENCIES; i++)
    if (work->after[i] && work->after[i]->value) return false;
  for (const Work *earlier = pending.items; work->queue && earlier < work; earlier++)
    if (earlier->queue == work->queue && !earlier->dispatch.kernel_object) return false;
  return true;
}

// Returns whether it ended. One that faults never does.
static bool run_kernel(const Work *work) {
  insist(dispatch_fingerprint(work->agent, &work->dispatch) == work->fingerprint,
         "arguments must stay as they are until their kernel ends");
  now += TICKS_PER_KERNEL;
  hsa_status_t status = planned_failure("kernel"), reasons = planned_failure("memory");
  if (status) work->queue->callback(status, &work->queue->visible, work->queue->data);
  if (reasons) report_memory_fault(work->agent, reasons);
  return !status && !reasons;
}

static void run(const Work *work) {
  hsa_signal_value_t value = 0;
  if (!work->queue) run_transfer(work->agent, &work->transfer);
  if (!work->queue && planned_failure("copy")) value = -1;
  if (work->dispatch.kernel_object && !run_kernel(work)) value = 1;
  has_failed |= value != 0;
  if (work->queue) work->queue->done++;
  for (size_t i = 0; i < MOST_DEPENDENCIES; i++)
    if (work->after[i]) work->after[i]->users--;
  if (!work->done) return;
  unsigned timer = work->queue && work->queue->is_timed ? work->agent : 0;
  *work->done = (Signal){value, work->done->users - 1, .timer = timer, .ticks = now};
}

static bool run_newest_ready(void) {
  for (size_t i = pending.count; i-- > 0;) {
    if (!is_ready(&pending.items[i])) continue;
    const Work work = pending.items[i];
    memmove(&pending.items[i], &pending.items[i + 1], (--pending.count - i) * sizeof work);
    run(&work);
    return true;
  }
  return false;
}

// Polling gets work done too, but slowly enough that later work finds it unfinished.
hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t handle) {
  static unsigned loads;
  HOLD(&big_lock);
  const Signal *signal = live_signal(handle);
  if (signal->value > 0 && ++loads % LOADS_PER_STEP == 0) run_newest_ready();
  return signal->value;
}

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t handle, hsa_signal_condition_t condition,
                                             hsa_signal_value_t limit, uint64_t timeout,
                                             hsa_wait_state_t state) {
  HOLD(&big_lock);
  const Signal *signal = live_signal(handle);
  insist(condition == HSA_SIGNAL_CONDITION_LT, "a wait must end for a failed copy too");
  while (signal->value >= limit && run_newest_ready()) {
  }
  insist(signal->value < limit || (has_failed && timeout <= TICKS_PER_SECOND), "a wait must end");
  return signal->value;
}

static void take_packet(Queue *queue, hsa_kernel_dispatch_packet_t *packet) {
  enum {
    SYSTEM_FENCES = HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                    HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE
  };
  Work work = {queue->agent, .queue = queue};
  if (packet->header == (SYSTEM_FENCES | HSA_PACKET_TYPE_BARRIER_AND)) {
    hsa_barrier_and_packet_t barrier;
    memcpy(&barrier, packet, sizeof barrier);
    insist(!barrier.reserved0 && !barrier.reserved1 && !barrier.reserved2,
           "reserved fields must be zero");
    add_work(work, barrier.dep_signal, MOST_DEPENDENCIES, barrier.completion_signal);
  } else {
    insist(packet->header == (SYSTEM_FENCES | HSA_PACKET_TYPE_KERNEL_DISPATCH),
           "a packet must be a dispatch or a barrier, with fences for the system");
    check_dispatch(queue->agent, packet);
    work.dispatch = *packet;
    work.fingerprint = dispatch_fingerprint(queue->agent, packet);
    add_work(work, NULL, 0, packet->completion_signal);
  }
  packet->header = HSA_PACKET_TYPE_INVALID;
}

static void ring(Queue *queue, uint64_t last) {
  hsa_kernel_dispatch_packet_t *packets = queue->visible.base_address;
  insist(last >= queue->taken && last < queue->written, "a doorbell names the last new packet");
  insist(last - queue->done < queue->visible.size, "a queue must have room for its packets");
  while (queue->taken <= last) take_packet(queue, &packets[queue->taken++ % queue->visible.size]);
}

void hsa_signal_store_screlease(hsa_signal_t handle, hsa_signal_value_t value) {
  HOLD(&big_lock);
  Signal *signal = live_signal(handle);
  insist(!signal->users, "a signal must not be reused while work refers to it");
  if (signal->rung)
    ring(signal->rung, (uint64_t)value);
  else
    *signal = (Signal){value};
}

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                              void (*callback)(hsa_status_t, hsa_queue_t *, void *), void *data,
                              uint32_t private_size, uint32_t group_size, hsa_queue_t **created) {
  CALL();
  insist(agent_number(agent) && size - 1 < 64 && size == lowest_bit(size) && callback,
         "a queue needs a GPU, a callback, and a power of two that is not too large");
  Queue *queue = calloc(1, sizeof *queue);
  hsa_kernel_dispatch_packet_t *packets = calloc(size, sizeof *packets);
  insist(queue && packets, "memory must last");
  for (uint32_t i = 0; i < size; i++) packets[i].header = HSA_PACKET_TYPE_INVALID;
  *queue = (Queue){{type, HSA_QUEUE_FEATURE_KERNEL_DISPATCH, packets, .size = size,
                    .doorbell_signal = add_signal((Signal){.rung = queue})},
                   agent_number(agent),
                   .callback = callback,
                   .data = data};
  *created = &queue->visible;
  return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *visible) {
  HOLD(&big_lock);
  const Queue *queue = (const Queue *)visible;
  uint64_t done = queue->done;
  if (queue->written - done + 2 > visible->size) run_newest_ready();
  return done;
}

uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *visible, uint64_t count) {
  HOLD(&big_lock);
  return (((Queue *)visible)->written += count) - count;
}

hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t *queue, int is_enabled) {
  CALL();
  ((Queue *)queue)->is_timed = is_enabled;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t agent, hsa_signal_t handle,
                                                 hsa_amd_profiling_dispatch_time_t *time) {
  CALL();
  const Signal *signal = live_signal(handle);
  insist(!signal->value && signal->timer == agent_number(agent),
         "a time comes from a finished packet in a profiled queue of that agent");
  time->start = time->end = signal->ticks;
  return HSA_STATUS_SUCCESS;
}
