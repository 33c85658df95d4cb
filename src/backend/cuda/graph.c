#include "backend/cuda/graph.h"

#include "backend/cuda/driver.h"

#include <stdlib.h>

// An update names a node of the description, so that stays too.
struct BackendGraph {
  CUgraph description;
  CUgraphExec runnable;
  CUgraphNode nodes[];
};

static CUDA_KERNEL_NODE_PARAMS_v1 parameters_of(const GraphNode *node) {
  const Launch *launch = &node->launch;
  return (CUDA_KERNEL_NODE_PARAMS_v1){
      (CUfunction)node->kernel, launch->teams[0],    launch->teams[1],
      launch->teams[2],         launch->threads[0],  launch->threads[1],
      launch->threads[2],       launch->shared_size, launch->arguments};
}

static Error *build(BackendGraph *graph, const GraphNode *nodes, size_t count) {
  TRY(CUDA(cuGraphCreate, &graph->description, 0));
  for (size_t i = 0; i < count; i++) {
    const CUDA_KERNEL_NODE_PARAMS_v1 parameters = parameters_of(&nodes[i]);
    TRY(CUDA(cuGraphAddKernelNode, &graph->nodes[i], graph->description,
             i ? &graph->nodes[i - 1] : NULL, i > 0, &parameters));
  }
  return CUDA(cuGraphInstantiateWithFlags, &graph->runnable, graph->description, 0);
}

Error *cuda_graph_create(const GraphNode *nodes, size_t count, BackendGraph **created) {
  BackendGraph *graph = calloc(1, sizeof *graph + count * sizeof(CUgraphNode));
  if (!graph) return error_out_of_host_memory();
  Error *error = build(graph, nodes, count);
  if (error) return error_first(error, cuda_graph_destroy(graph));
  *created = graph;
  return NULL;
}

Error *cuda_graph_update(BackendGraph *graph, size_t index, const GraphNode *node) {
  const CUDA_KERNEL_NODE_PARAMS_v1 parameters = parameters_of(node);
  return CUDA(cuGraphExecKernelNodeSetParams, graph->runnable, graph->nodes[index], &parameters);
}

Error *cuda_graph_launch(BackendGraph *graph, BackendStream *stream) {
  return CUDA(cuGraphLaunch, graph->runnable, (CUstream)stream);
}

Error *cuda_graph_destroy(BackendGraph *graph) {
  Error *error = graph->runnable ? CUDA(cuGraphExecDestroy, graph->runnable) : NULL;
  if (graph->description) error = error_first(error, CUDA(cuGraphDestroy, graph->description));
  free(graph);
  return error;
}
