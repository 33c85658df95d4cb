// Tells the tool of constructs and routines: by the EMI callback if it has set one, else by the
// plain one, and by a record in the device's trace.
#pragma once

#include "event/event.h"

// The EVENT_BITs that the tool's present callbacks and traces need.
uint32_t callbacks_wanted_kinds(void);
void callbacks_receive(const Event *event);
