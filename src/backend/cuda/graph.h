// A chain of kernels as a CUDA graph: see create_graph in backend/backend.h. The device's context
// is current.
#pragma once

#include "backend/backend.h"

MUST_USE Error *cuda_graph_create(const GraphNode *nodes, size_t count, BackendGraph **graph);
MUST_USE Error *cuda_graph_update(BackendGraph *graph, size_t index, const GraphNode *node);
MUST_USE Error *cuda_graph_launch(BackendGraph *graph, BackendStream *stream);
MUST_USE Error *cuda_graph_destroy(BackendGraph *graph);
