#include "runtime/batch/batch.h"

#include "base/clock.h"
#include "runtime/batch/graphs.h"
#include "runtime/batch/patrol.h"

#include <string.h>

// A longer graph is hardly faster, and keeps the device waiting for longer.
enum { USUAL_NODES = 16, MOST_ARGUMENTS = 256 };

// In nanoseconds. Holding launches back is paid for with what graphs have saved, so a program that
// computes between its launches soon has them started at once.
enum {
  FREE_PAUSE = 5000,
  ABANDONED_AFTER = 50000,
  SAVED_BY_GRAPH = 2000, // for each launch
  EARNED_BY_PATIENCE = 50,
  FIRST_CREDIT = 200000,
  MOST_CREDIT = 1000000,
  MOST_DEBT = 50000,
};

struct Batch {
  Beat beat;
  Lock lock; // guards the rest; held while the driver is called
  Error *failure;
  uint64_t left_at; // 0 unless the owner is away from held launches
  int64_t credit;
  Sequence held;
  void *addresses[MOST_SEQUENCE_WORDS]; // of the held words
  GraphCache graphs;
};

static void earn(Batch *batch, int64_t amount) {
  batch->credit = MAX(MIN(batch->credit + amount, MOST_CREDIT), -MOST_DEBT);
}

static void end_pause(Batch *batch) {
  if (!batch->left_at) return;
  uint64_t pause = clock_now() - batch->left_at;
  if (pause > FREE_PAUSE) earn(batch, -(int64_t)pause);
  batch->left_at = 0;
}

static void start_held(Batch *batch) {
  Sequence *held = &batch->held;
  end_pause(batch);
  if (!held->node_count) return;
  bool was_graph = false;
  if (!batch->failure) batch->failure = graphs_launch(&batch->graphs, held, &was_graph);
  earn(batch, (int64_t)held->node_count * (was_graph ? SAVED_BY_GRAPH : EARNED_BY_PATIENCE));
  held->node_count = held->word_count = 0;
}

// An owner that has the lock is not away.
static bool look_after(Beat *beat) {
  Batch *batch = CONTAINER_OF(beat, Batch, beat);
  if (!lock_try(&batch->lock)) return true;
  if (batch->left_at && clock_now() - batch->left_at > ABANDONED_AFTER) start_held(batch);
  bool holds_more = batch->held.node_count;
  lock_release(&batch->lock);
  return holds_more;
}

Error *batch_create(Device *device, BackendStream *stream, Batch **made) {
  Batch *batch = calloc(1, sizeof *batch);
  if (!batch) return error_out_of_host_memory();
  batch->beat.visit = look_after;
  batch->lock = (Lock)LOCK(BATCH);
  batch->credit = FIRST_CREDIT;
  batch->graphs.device = device;
  batch->graphs.stream = stream;
  for (size_t i = 0; i < MOST_SEQUENCE_WORDS; i++) batch->addresses[i] = &batch->held.words[i];
  *made = batch;
  return NULL;
}

bool batch_takes(const Launch *launch) {
  return !launch->packed && !launch->shared_size && launch->argument_count <= MOST_ARGUMENTS;
}

// Ending where its first kernel comes again makes a loop's batches alike.
static bool is_complete(const Sequence *held, const BackendKernel *next, size_t word_count) {
  return (held->node_count >= USUAL_NODES && held->nodes->kernel == next) ||
         held->node_count == MOST_SEQUENCE_NODES ||
         held->word_count + word_count > MOST_SEQUENCE_WORDS;
}

Error *batch_add(Batch *batch, BackendKernel *kernel, const Launch *launch) {
  Sequence *held = &batch->held;
  HOLD(&batch->lock);
  end_pause(batch);
  if (is_complete(held, kernel, launch->argument_count)) start_held(batch);
  GraphNode *node = &held->nodes[held->node_count++];
  *node = (GraphNode){kernel, *launch};
  node->launch.arguments = &batch->addresses[held->word_count];
  for (size_t i = 0; i < launch->argument_count; i++)
    memcpy(&held->words[held->word_count++], launch->arguments[i], sizeof *held->words);
  return error_copy(batch->failure);
}

Error *batch_flush(Batch *batch) {
  HOLD(&batch->lock);
  start_held(batch);
  return error_copy(batch->failure);
}

// Starting the patrol takes long, and is no pause of the program's.
Error *batch_leave(Batch *batch) {
  HOLD(&batch->lock);
  if (!batch->held.node_count || batch->credit < 0 || !patrol_call(&batch->beat))
    start_held(batch);
  else if (!batch->left_at)
    batch->left_at = clock_now();
  return error_copy(batch->failure);
}
