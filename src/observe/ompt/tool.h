// The tool, as libomp knows it.
#pragma once

#include "base/util.h"

#include <omp-tools.h>

// `on_change` is called when the tool has set a callback, and `on_end` before it is finalized.
void tool_intercept(void (*on_change)(void), void (*on_end)(void));
// Whether there is a tool. The rest may be called only if there is.
bool tool_connect(void);

// NULL if the tool has not set it, or has been finalized.
ompt_callback_t tool_callback(ompt_callbacks_t which);
#define TOOL_CALLBACK(name) ((ompt_callback_##name##_t)tool_callback(ompt_callback_##name))

// Of the calling thread.
ompt_data_t *tool_task_data(void);
ompt_data_t *tool_target_task_data(void);

// What ompt_get_target_info answers on this thread. There is no region if `target_id` is 0.
typedef struct {
  uint64_t device;
  ompt_id_t target_id, host_op_id;
} ToolRegion;
extern _Thread_local ToolRegion tool_region;
