// The device tracing interface: records go into the tool's own buffers. Thread-safe.
#pragma once

#include "observe/ompt/tool.h"

// `on_change` is called when a trace starts or stops.
void tracing_start(void (*on_change)(void));
// The two arguments of the callback device_initialize.
ompt_device_t *tracing_device(int device);
ompt_interface_fn_t tracing_look_up(const char *name);

// Whether any device's trace has been started.
bool tracing_is_on(void);
// Does nothing unless the tool traces that type on that device. The type is the plain callback's,
// and times are by clock_now.
void tracing_add(int device, ompt_record_ompt_t record);
// Hands over the last buffer.
void tracing_stop(int device);
