// Follows the runtime's events, and keeps the checker's records in step with them.
#pragma once

#include "event/event.h"

void follow_events(void);
// Whether the states of that device's memory are kept, as the host's are.
bool follow_tracks(int device);
