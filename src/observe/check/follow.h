// Follows the runtime's events, and keeps the checker's records in step with them.
#pragma once

#include "event/event.h"

void follow_events(void);
