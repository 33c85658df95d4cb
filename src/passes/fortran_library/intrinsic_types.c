// Calls the simpler twin of a library function where the objects cannot have a derived type. The
// general one is recursive, which costs a kernel a stack, and needs the host's tables of types.
//
//   %to = alloca { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] }          (no pointer to a type)
//   call @_FortranAAssign(ptr %to, ...)   ->   call @__ferry_intrinsic_Assign(ptr %to, ...)
#include "passes/library/values.h"
#include "passes/pipeline.h"

enum { FIRST = 1, SECOND = 2 };

// With the arguments of which one is enough to tell.
// clang-format off
static const struct {
  const char *name;
  unsigned arguments;
} twins[] = {
    {"Assign", FIRST | SECOND}, {"AssignTemporary", FIRST}, {"MoveAlloc", FIRST},
    {"AllocatableAllocate", FIRST}, {"AllocatableAllocateSource", FIRST | SECOND},
    {"AllocatableDeallocate", FIRST}, {"PointerAllocate", FIRST},
    {"PointerAllocateSource", FIRST | SECOND}, {"PointerDeallocate", FIRST},
    {"PushArrayConstructorValue", SECOND}, {"Cshift", FIRST}, {"CshiftVector", FIRST},
    {"Eoshift", FIRST}, {"EoshiftVector", FIRST}, {"Pack", FIRST}, {"Unpack", FIRST},
    {"Reshape", FIRST}, {"Spread", FIRST}, {"Transpose", FIRST},
};
// clang-format on

// Without an addendum a descriptor has these fields, and its dimensions if it has any.
static bool describes_intrinsic_type(LLVMValueRef address) {
  enum { SCALAR_FIELDS = 7 };
  if (LLVMIsAAddrSpaceCastInst(address)) address = LLVMGetOperand(address, 0);
  if (!LLVMIsAAllocaInst(address)) return false;
  LLVMTypeRef type = LLVMGetAllocatedType(address);
  if (!is_of_kind(type, LLVMStructTypeKind) || !LLVMIsLiteralStruct(type)) return false;
  unsigned fields = LLVMCountStructElementTypes(type);
  return fields == SCALAR_FIELDS || fields == SCALAR_FIELDS + 1;
}

static bool shows_intrinsic_type(LLVMValueRef call, unsigned arguments) {
  return (arguments & FIRST && describes_intrinsic_type(LLVMGetOperand(call, 0))) ||
         (arguments & SECOND && describes_intrinsic_type(LLVMGetOperand(call, 1)));
}

static void call_twin(LLVMValueRef call, const char *name) {
  LLVMValueRef twin = LLVMGetNamedFunction(ir_module_of(call), name);
  if (!twin) twin = LLVMAddFunction(ir_module_of(call), name, LLVMGetCalledFunctionType(call));
  LLVMSetOperand(call, LLVMGetNumArgOperands(call), twin);
}

void pass_intrinsic_types(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  for (size_t i = 0; i < COUNT_OF(twins); i++) {
    Values calls = ir_calls_of(module, string_format("_FortranA%s", twins[i].name));
    FOR_EACH (call, &calls)
      if (shows_intrinsic_type(*call, twins[i].arguments))
        call_twin(*call, string_format("__ferry_intrinsic_%s", twins[i].name));
    VECTOR_FREE(&calls);
  }
}
