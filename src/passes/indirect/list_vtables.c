// Gives each of the host's vtables an offload entry, so that the runtime can pair it with the
// device's. clang 22 does that only for the static types in map clauses, and clang 19 for none.
//
//   @_ZTV6Square = linkonce_odr constant { [3 x ptr] } ...
//   ->  and an entry {address @_ZTV6Square, name "__ferry_vtable__ZTV6Square", size 24, flag
//   vtable}
#include "passes/indirect/entries.h"
#include "passes/indirect/translation.h"
#include "passes/pipeline.h"

enum { ENTRY_VTABLE = 0x20 };

void pass_list_vtables(LLVMModuleRef module) {
  EACH_GLOBAL (global, module) {
    const char *symbol = translation_vtable_symbol(global);
    if (symbol) entries_add(module, global, symbol, ENTRY_VTABLE);
  }
}
