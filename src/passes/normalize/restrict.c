// Takes `noalias` from a pointer that is written through in a function with a barrier. To LLVM it
// means that no barrier can change that memory, so a thread would miss what the others wrote. To C
// `restrict` means no such thing.
//
//   define @f(ptr noalias %in, ptr noalias %out)   ->   define @f(ptr noalias %in, ptr %out)
//     store %x, ptr %out ... call @__kmpc_barrier() ... load ptr %out
#include "passes/analysis/escape.h"
#include "passes/analysis/waits.h"
#include "passes/normalize/regions.h"
#include "passes/pipeline.h"
#include "wire/lowering.h"

// The serial code round a region has barriers too, unless it only deals out chunks.
static bool lets_others_write(LLVMValueRef instruction) {
  if (is_region(instruction))
    return !(region_flags(instruction) & (REGION_IS_CHUNK | REGION_FOLDS_TEAMS));
  return waits_for_others(instruction);
}

static void drop_promises(const CallGraph *graph, LLVMValueRef function) {
  static const char promise[] = "noalias";
  for (unsigned place = 0; place < LLVMCountParams(function); place++) {
    if (!ir_enum_attribute(function, place + 1, promise)) continue;
    Escape escape = escape_of(graph, LLVMGetParam(function, place));
    if (escape.is_written || escape.is_published)
      ir_remove_parameter_attribute(function, place, promise);
    escape_free(&escape);
  }
}

void pass_restrict(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  Table *waiting = graph_functions_reaching(&graph, lets_others_write, INTO_REGIONS);
  EACH_FUNCTION (function, module)
    if (table_get(waiting, function)) drop_promises(&graph, function);
  table_free(waiting);
  graph_free(&graph);
}
