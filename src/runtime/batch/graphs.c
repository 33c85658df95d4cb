#include "runtime/batch/graphs.h"

#include "base/hash.h"

#include <string.h>

// Making a graph takes about as long as it would have saved on so many launches.
enum { LAUNCHES_BEFORE_GRAPH = 128 };

static uint64_t key_of(const Sequence *sequence) {
  uint64_t key = sequence->word_count;
  for (size_t i = 0; i < sequence->node_count; i++)
    key = hash_mix(key, (uintptr_t)sequence->nodes[i].kernel);
  return key;
}

// A graph may be destroyed while it runs.
static void forget(const GraphCache *cache, KnownSequence *known) {
  const Device *device = cache->device;
  if (known->graph) error_free(device->backend->destroy_graph(device->handle, known->graph));
  free(known->nodes);
  free(known->words);
  *known = (KnownSequence){0};
}

// A kernel that has been unloaded may leave its address to another.
static void forget_if_stale(GraphCache *cache) {
  unsigned generation = cache->device->program_generation;
  if (cache->generation == generation) return;
  cache->generation = generation;
  for (size_t i = 0; i < MOST_GRAPHS; i++) forget(cache, &cache->known[i]);
}

static KnownSequence *find_or_make_room(GraphCache *cache, uint64_t key) {
  KnownSequence *oldest = cache->known;
  for (KnownSequence *known = cache->known; known < cache->known + MOST_GRAPHS; known++) {
    if (known->key == key) return known;
    if (known->latest_use < oldest->latest_use) oldest = known;
  }
  forget(cache, oldest);
  oldest->key = key;
  return oldest;
}

static void *copy_of(const void *bytes, size_t size) {
  void *copy = malloc(size + 1);
  return copy ? memcpy(copy, bytes, size) : NULL;
}

static Error *create(const Device *device, KnownSequence *known, const Sequence *sequence) {
  known->node_count = sequence->node_count;
  known->nodes = copy_of(sequence->nodes, sequence->node_count * sizeof *sequence->nodes);
  known->words = copy_of(sequence->words, sequence->word_count * sizeof *sequence->words);
  if (!known->nodes || !known->words) return error_out_of_host_memory();
  return device->backend->create_graph(device->handle, sequence->nodes, sequence->node_count,
                                       &known->graph);
}

static bool has_same_kernels(const KnownSequence *known, const Sequence *sequence) {
  bool is_same = known->node_count == sequence->node_count;
  for (size_t i = 0; is_same && i < known->node_count; i++)
    is_same = known->nodes[i].kernel == sequence->nodes[i].kernel &&
              known->nodes[i].launch.argument_count == sequence->nodes[i].launch.argument_count;
  return is_same;
}

static bool has_same_shape(const Launch *a, const Launch *b) {
  return memcmp(a->teams, b->teams, sizeof a->teams) == 0 &&
         memcmp(a->threads, b->threads, sizeof a->threads) == 0;
}

static Error *update(const Device *device, KnownSequence *known, const Sequence *sequence) {
  if (!has_same_kernels(known, sequence)) return error_new(ERROR_INVALID, "two keys are the same");
  for (size_t i = 0, word = 0; i < known->node_count; i++) {
    const GraphNode *node = &sequence->nodes[i];
    size_t size = node->launch.argument_count * sizeof *known->words;
    if (!has_same_shape(&known->nodes[i].launch, &node->launch) ||
        memcmp(known->words + word, sequence->words + word, size) != 0) {
      TRY(device->backend->update_graph(device->handle, known->graph, i, node));
      known->nodes[i] = *node;
      memcpy(known->words + word, sequence->words + word, size);
    }
    word += node->launch.argument_count;
  }
  return NULL;
}

// NULL if there is none yet. A graph that cannot be had costs only speed.
static BackendGraph *graph_for(GraphCache *cache, const Sequence *sequence) {
  forget_if_stale(cache);
  KnownSequence *known = find_or_make_room(cache, key_of(sequence));
  known->latest_use = ++cache->uses;
  if ((known->launch_count += sequence->node_count) <= LAUNCHES_BEFORE_GRAPH) return NULL;
  Error *error = (known->graph ? update : create)(cache->device, known, sequence);
  if (error) forget(cache, known);
  error_free(error);
  return known->graph;
}

Error *graphs_launch(GraphCache *cache, const Sequence *sequence, bool *was_graph) {
  const Device *device = cache->device;
  BackendGraph *graph = graph_for(cache, sequence);
  if ((*was_graph = graph))
    return device->backend->launch_graph(device->handle, cache->stream, graph);
  for (const GraphNode *node = sequence->nodes; node < sequence->nodes + sequence->node_count;
       node++)
    TRY(device->backend->launch(device->handle, cache->stream, node->kernel, &node->launch));
  return NULL;
}
