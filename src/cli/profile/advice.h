// What a profile shows that the program could do better.
#pragma once

#include "cli/json.h"
#include "cli/profile/merge.h"

// An array of {kind, name, place, time, text}, with the most time at stake first.
json_t *advice_for(const Merged *merged);
