// Starts a sequence of launches on a stream: one by one at first, and as a graph once the same
// kernels have come often enough in that order to pay for it. Their shapes and arguments may change
// each time. Even a graph of one starts sooner than its kernel. One thread uses a cache at a time.
#pragma once

#include "runtime/device.h"

enum { MOST_SEQUENCE_NODES = 64, MOST_SEQUENCE_WORDS = 2048, MOST_GRAPHS = 64 };

typedef struct {
  GraphNode nodes[MOST_SEQUENCE_NODES];
  uint64_t words[MOST_SEQUENCE_WORDS]; // the nodes' arguments, in their order
  size_t node_count, word_count;
} Sequence;

// A sequence that has been seen.
typedef struct {
  uint64_t key;
  uint64_t latest_use, launch_count;
  BackendGraph *graph; // NULL until it pays; the next two then say what it holds
  GraphNode *nodes;
  uint64_t *words;
  size_t node_count;
} KnownSequence;

typedef struct {
  Device *device;
  BackendStream *stream;
  // The rest starts as zero.
  unsigned generation; // of the device's programs
  uint64_t uses;
  KnownSequence known[MOST_GRAPHS];
} GraphCache;

MUST_USE Error *graphs_launch(GraphCache *cache, const Sequence *sequence, bool *was_graph);
