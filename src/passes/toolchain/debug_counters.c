// Tells a debugger where a shared loop's counter really is. clang first makes a copy of the counter
// to test whether the loop has any iteration, and declares both. The debugger gets only the first,
// which keeps the lower bound for ever.
//
//   #dbg_declare(ptr %i.test, !i)
//   #dbg_declare(ptr %i, !i)         ->   #dbg_declare(ptr %i, !i)
#include "passes/debug_bridge.h"
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <llvm-c/DebugInfo.h>

// `latest` leads from a variable to its declaration's record.
static void supersede(Declaration *declaration, void *latest) {
  if (declaration->is_parameter || !ir_is_plain_declaration(declaration)) return;
  void *earlier = (void *)table_get(latest, declaration->variable);
  if (earlier) ir_delete_declaration(earlier);
  table_set(latest, declaration->variable, (uintptr_t)declaration->record);
}

void pass_debug_counters(LLVMModuleRef module) {
  if (!ir_is_from(module, "clang")) return;
  EACH_FUNCTION (function, module) {
    if (!LLVMGetSubprogram(function)) continue;
    Table *latest = table_new();
    ir_visit_declarations(function, supersede, latest);
    table_free(latest);
  }
}
