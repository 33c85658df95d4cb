// The simulators' graphs, which only launch their nodes in turn.
#pragma once

#include "backend/host/host_device.h"

HOST_OPERATION(create_graph, sim_create_graph);
HOST_OPERATION(update_graph, sim_update_graph);
HOST_OPERATION(destroy_graph, sim_destroy_graph);

// The nodes stay the graph's.
const GraphNode *sim_graph_nodes(const BackendGraph *graph, size_t *count);
