// Gives atomic operations a hook of their own, since the address sanitizer's pass, which runs next,
// would pass them to the checker as plain loads and stores.
//
//   atomicrmw add ptr %p, i32 1 monotonic   ->   __ferry_race_atomic(%p, 4, ATOMIC_WRITES)
//                                                atomicrmw add ptr %p, i32 1 monotonic, !nosanitize
//
// A function's own scalars get no hook at all: the bounds of every shared loop are among them.
#include "passes/pipeline.h"
#include "passes/races/checked.h"
#include "wire/race_marks.h"

#include <string.h>

static void mark(LLVMValueRef operation, LLVMValueRef address, LLVMValueRef size, unsigned flags) {
  ir_call(ir_before(operation), ir_void_type(), RACE_ATOMIC_HOOK,
          ARGUMENTS(address, size, ir_int32(flags)));
}

static unsigned flags_of_ordering(LLVMAtomicOrdering ordering) {
  switch (ordering) {
  case LLVMAtomicOrderingAcquire: return ATOMIC_ACQUIRES;
  case LLVMAtomicOrderingRelease: return ATOMIC_RELEASES;
  case LLVMAtomicOrderingAcquireRelease:
  case LLVMAtomicOrderingSequentiallyConsistent: return ATOMIC_ACQUIRES | ATOMIC_RELEASES;
  default: return 0;
  }
}

static void mark_instruction(LLVMValueRef operation) {
  bool is_exchange = LLVMIsAAtomicCmpXchgInst(operation), is_load = LLVMIsALoadInst(operation);
  unsigned flags = flags_of_ordering(is_exchange ? LLVMGetCmpXchgSuccessOrdering(operation)
                                                 : LLVMGetOrdering(operation));
  if (LLVMIsAFenceInst(operation)) {
    mark(operation, LLVMConstNull(ir_pointer_type()), ir_int64(0), flags);
    return;
  }
  LLVMValueRef value =
      is_load ? operation : LLVMGetOperand(operation, !LLVMIsAStoreInst(operation));
  flags |= (is_load ? 0 : ATOMIC_WRITES) | (LLVMGetFirstUse(operation) ? ATOMIC_OBSERVES : 0);
  mark(operation, ir_accessed_address(operation),
       ir_int64(ir_size_of(ir_module_of(operation), LLVMTypeOf(value))), flags);
  hide_from_sanitizer(operation);
}

// libatomic's functions for any size. Their last argument is a memory order, and 0 is relaxed.
static void mark_library_call(LLVMValueRef call) {
  static const struct {
    const char *name;
    unsigned flags;
  } functions[] = {{"__atomic_load", ATOMIC_OBSERVES},
                   {"__atomic_store", ATOMIC_WRITES},
                   {"__atomic_exchange", ATOMIC_WRITES | ATOMIC_OBSERVES},
                   {"__atomic_compare_exchange", ATOMIC_WRITES | ATOMIC_OBSERVES}};
  for (size_t i = 0; i < COUNT_OF(functions); i++) {
    if (strcmp(ir_name(ir_callee(call)), functions[i].name) != 0) continue;
    bool is_relaxed = LLVMIsNull(LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1));
    mark(call, LLVMGetOperand(call, 1), LLVMGetOperand(call, 0),
         functions[i].flags | (is_relaxed ? 0 : ATOMIC_ACQUIRES | ATOMIC_RELEASES));
  }
}

static bool is_own_scalar(LLVMValueRef address) {
  if (!address || !LLVMIsAAllocaInst(address) || !ir_is_fixed_variable(address)) return false;
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetAllocatedType(address));
  return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind;
}

static void add_symbol(LLVMModuleRef module) {
  if (LLVMGetNamedGlobal(module, RACE_MARKED_SYMBOL)) return;
  LLVMValueRef symbol = LLVMAddGlobal(module, ir_int_type(32), RACE_MARKED_SYMBOL);
  LLVMSetInitializer(symbol, ir_int32(true));
  LLVMSetLinkage(symbol, LLVMWeakAnyLinkage);
  LLVMSetVisibility(symbol, LLVMHiddenVisibility);
}

void pass_atomic_marks(LLVMModuleRef module) {
  if (!is_checked(module)) return;
  add_symbol(module);
  EACH_FUNCTION (function, module) {
    EACH_INSTRUCTION (instruction, function) {
      if (ir_is_atomic(instruction))
        mark_instruction(instruction);
      else if (ir_calls(instruction, "__atomic_"))
        mark_library_call(instruction);
      else if (is_own_scalar(ir_accessed_address(instruction)))
        hide_from_sanitizer(instruction);
    }
  }
}
