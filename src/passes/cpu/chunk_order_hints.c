// Marks the dynamic loops that never read whether a chunk was the last. Only in those does the CPU
// device let threads steal chunks, which is faster but loses lastprivate and linear values.
//
//   __kmpc_dispatch_init_4(@ident, ...)      ->   __kmpc_dispatch_init_4(@any_chunk_order, ...)
//   __kmpc_dispatch_next_4(..., %is_last, ...)    where nothing loads %is_last
#include "passes/analysis/last_chunk.h"
#include "passes/cpu/hints.h"
#include "passes/pipeline.h"

void pass_chunk_order_hints(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    if (asks_for_last(function)) continue;
    EACH_INSTRUCTION (call, function)
      if (ir_calls(call, "__kmpc_dispatch_init")) hints_give(call, HINT_ANY_CHUNK_ORDER);
  }
}
