// Takes flang's small temporary arrays off the heap, which is slow on a GPU. For the rest, and for
// ALLOCATE, a thread waits while the heap is full: flang's code would use the null pointer.
//
//   %t = call ptr @malloc(i64 24) ... call void @free(ptr %t)   ->   %t = alloca [24 x i8]
//   %a = call ptr @malloc(i64 %n)                               ->   @__ferry_heap_borrow(i64 %n)
//
// A variable's memory is freed through its descriptor, so only a temporary's is freed by name.
// Automatic arrays are only marked here, for lower/variables.c.
#include "passes/library/values.h"
#include "passes/lower/homes.h"
#include "passes/pipeline.h"

#include <string.h>

enum { LARGEST_IN_FRAME = 1024, HEAP_ALIGNMENT = 16 };

static bool frees(LLVMValueRef instruction) {
  return ir_callee(instruction) && strcmp(ir_name(ir_callee(instruction)), "free") == 0;
}

static bool is_small_temporary(LLVMValueRef allocation) {
  LLVMValueRef size = LLVMIsAConstantInt(LLVMGetOperand(allocation, 0));
  if (!size || LLVMConstIntGetZExtValue(size) > LARGEST_IN_FRAME) return false;
  EACH_USE (use, allocation)
    if (frees(LLVMGetUser(use))) return true;
  return false;
}

// With these, temporaries share their room.
static void mark_lifetime(const char *name, LLVMValueRef place, LLVMValueRef variable) {
  LLVMTypeRef pointer = LLVMTypeOf(variable);
  LLVMValueRef marker = LLVMGetIntrinsicDeclaration(
      ir_module_of(place), LLVMLookupIntrinsicID(name, strlen(name)), &pointer, 1);
  ir_call_function(ir_before(place), marker, ARGUMENTS(variable));
}

static void move_to_frame(LLVMValueRef allocation) {
  uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(allocation, 0));
  LLVMValueRef address = temporary_for(allocation, LLVMArrayType2(ir_int_type(8), size));
  LLVMValueRef variable = ir_variable_at(address);
  LLVMSetAlignment(variable, HEAP_ALIGNMENT);
  mark_lifetime("llvm.lifetime.start", allocation, variable);
  EACH_USE (use, allocation) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!frees(user)) continue;
    mark_lifetime("llvm.lifetime.end", user, variable);
    LLVMInstructionEraseFromParent(user);
  }
  ir_replace(allocation, address);
}

static void set_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                          uint64_t value) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(ir_context(), kind, value));
}

// The attributes let the optimizer remove a block that it does not need, as it would malloc's.
static LLVMValueRef replace_allocator(LLVMModuleRef module, const char *name, const char *heir_name,
                                      LLVMTypeRef result, LLVMTypeRef parameter, unsigned traits) {
  LLVMValueRef old = LLVMGetNamedFunction(module, name),
               heir = LLVMGetNamedFunction(module, heir_name);
  if (!heir)
    heir = LLVMAddFunction(module, heir_name, LLVMFunctionType(result, &parameter, 1, false));
  if (old && LLVMIsDeclaration(old)) ir_replace_function(old, heir);
  ir_set_string_attribute(heir, "alloc-family", "malloc");
  set_attribute(heir, LLVMAttributeFunctionIndex, "allockind", traits);
  ir_add_attribute(heir, "nounwind");
  return heir;
}

static void replace_allocators(LLVMModuleRef module) {
  enum { ALLOCATES = 1, FREES = 4, UNINITIALIZED = 8 };
  LLVMValueRef borrow =
      replace_allocator(module, "malloc", "__ferry_heap_borrow", ir_pointer_type(), ir_int_type(64),
                        ALLOCATES | UNINITIALIZED);
  set_attribute(borrow, LLVMAttributeReturnIndex, "noalias", 0);
  LLVMValueRef give_back = replace_allocator(module, "free", "__ferry_heap_return", ir_void_type(),
                                             ir_pointer_type(), FREES);
  set_attribute(give_back, 1, "allocptr", 0);
}

void pass_temporaries(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  Values allocations = ir_calls_of(module, "malloc");
  FOR_EACH (allocation, &allocations)
    if (is_small_temporary(*allocation)) move_to_frame(*allocation);
  VECTOR_FREE(&allocations);
  EACH_FUNCTION (function, module)
    if (!LLVMIsDeclaration(function)) ir_set_string_attribute(function, LARGE_ARRAYS_ATTRIBUTE, "");
  replace_allocators(module);
}
