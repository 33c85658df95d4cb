// Corrects the size in an atomic update of a complex number. flang gives that of a pointer, so a
// COMPLEX(8) would lose its imaginary part.
//
//   %old = alloca {double, double}
//   call @__atomic_load(i64 8, ptr %z, ptr %old, i32 0)   ->   i64 16
#include "passes/ir.h"
#include "passes/pipeline.h"

enum { SIZE, OBJECT, OLD_VALUE };

// The variable itself may be in the function that this one was outlined from.
static LLVMTypeRef type_loaded_from(LLVMValueRef address) {
  EACH_USE (use, address)
    if (LLVMIsALoadInst(LLVMGetUser(use))) return LLVMTypeOf(LLVMGetUser(use));
  return NULL;
}

static void correct_size(LLVMValueRef call) {
  LLVMTypeRef type = type_loaded_from(LLVMGetOperand(call, OLD_VALUE));
  if (type && LLVMGetTypeKind(type) == LLVMStructTypeKind)
    LLVMSetOperand(call, SIZE, ir_int64(ir_size_of(ir_module_of(call), type)));
}

void pass_complex_atomics(LLVMModuleRef module) {
  static const char *const names[] = {"__atomic_load", "__atomic_compare_exchange"};
  if (!ir_is_from(module, "flang")) return;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    Values calls = ir_calls_of(module, names[i]);
    FOR_EACH (call, &calls) correct_size(*call);
    VECTOR_FREE(&calls);
  }
}
