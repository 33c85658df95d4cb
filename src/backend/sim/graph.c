#include "backend/sim/graph.h"

#include <stdlib.h>
#include <string.h>

// Each node's arguments are one block from malloc: the addresses, and then the words.
struct BackendGraph {
  size_t count;
  GraphNode nodes[];
};

Error *sim_update_graph(BackendDevice *device, BackendGraph *graph, size_t index,
                        const GraphNode *node) {
  size_t count = node->launch.argument_count;
  void **addresses = (void **)calloc(count + 1, sizeof(void *) + sizeof(uint64_t));
  if (!addresses) return error_out_of_host_memory();
  uint64_t *words = (uint64_t *)(addresses + count);
  for (size_t i = 0; i < count; i++)
    addresses[i] = memcpy(&words[i], node->launch.arguments[i], sizeof *words);
  free((void *)graph->nodes[index].launch.arguments);
  graph->nodes[index] = *node;
  graph->nodes[index].launch.arguments = addresses;
  return NULL;
}

Error *sim_destroy_graph(BackendDevice *device, BackendGraph *graph) {
  for (size_t i = 0; i < graph->count; i++) free((void *)graph->nodes[i].launch.arguments);
  free(graph);
  return NULL;
}

Error *sim_create_graph(BackendDevice *device, const GraphNode *nodes, size_t count,
                        BackendGraph **created) {
  BackendGraph *graph = calloc(1, sizeof *graph + count * sizeof *nodes);
  if (!graph) return error_out_of_host_memory();
  graph->count = count;
  for (size_t i = 0; i < count; i++) {
    Error *error = sim_update_graph(device, graph, i, &nodes[i]);
    if (error) return error_first(error, sim_destroy_graph(device, graph));
  }
  *created = graph;
  return NULL;
}

const GraphNode *sim_graph_nodes(const BackendGraph *graph, size_t *count) {
  *count = graph->count;
  return graph->nodes;
}
