// Tells the runtime that the image has variables which its teams must use in turn.
//
//   @tile = global ..., section "ferry_team_memory"   ->   the same, and @__ferry_has_team_memory
#include "passes/cpu/team_memory.h"

#include "passes/pipeline.h"
#include "wire/team_memory.h"

#include <string.h>

bool is_in_team_memory(LLVMValueRef global) {
  const char *section = LLVMGetSection(global);
  return section && strcmp(section, TEAM_MEMORY_SECTION) == 0;
}

void pass_team_memory(LLVMModuleRef module) {
  EACH_GLOBAL (variable, module) {
    if (!is_in_team_memory(variable)) continue;
    ir_export_bytes(module, TEAM_MEMORY_SYMBOL, "", 1);
    LLVMSetLinkage(LLVMGetNamedGlobal(module, TEAM_MEMORY_SYMBOL), LLVMWeakAnyLinkage);
    return;
  }
}
