// See wire/team_memory.h.
#pragma once

#include "passes/ir.h"

bool is_in_team_memory(LLVMValueRef global);
