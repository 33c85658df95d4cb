// Makes each kernel take the launch environment and then one word for each argument. In release 23
// the environment comes last, and clang's kernels for the CPU device take the addresses of their
// arguments in one array.
//
//   define @kernel(i64 %n, ptr %x, ptr %launch)   ->   define @kernel(ptr %launch, i64 %n, ptr %x)
//
//   define @kernel(ptr %all)                      ->   define @kernel(ptr %launch, i64 %n)
//     %at = load ptr, ptr (%all + 0)                     %at = alloca i64
//     %n = load i32, ptr %at                             store i64 %n, ptr %at
#include "base/text.h"
#include "passes/ir.h"
#include "passes/own_release.h"
#include "passes/pipeline.h"
#include "wire/launch_version.h"

// For code that goes through the passes again.
#define DONE_ATTRIBUTE "ferry-environment-first"

static LLVMValueRef with_parameters(LLVMValueRef old, LLVMTypeRef *types, unsigned count) {
  LLVMValueRef kernel = ir_move_body(old, LLVMFunctionType(ir_void_type(), types, count, false));
  ir_set_string_attribute(kernel, DONE_ATTRIBUTE, "");
  return kernel;
}

static unsigned new_place(unsigned place, unsigned count) { return (place + 1) % count; }

static void rotate(LLVMValueRef old) {
  unsigned count = LLVMCountParams(old);
  LLVMTypeRef types[count];
  for (unsigned i = 0; i < count; i++)
    types[new_place(i, count)] = LLVMTypeOf(LLVMGetParam(old, i));
  LLVMValueRef kernel = with_parameters(old, types, count);
  for (unsigned i = 0; i < count; i++) ir_hand_over_parameter(old, i, kernel, new_place(i, count));
  LLVMDeleteFunction(old);
}

static unsigned index_of(LLVMValueRef fetch) {
  return (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(LLVMGetOperand(fetch, 0), 1));
}

// The loads of the array's elements. clang keeps the array's own address in `variable`.
static Values fetches_through(LLVMValueRef variable) {
  Values fetches = {0};
  EACH_INSTRUCTION (load, ir_function_of(variable)) {
    LLVMValueRef element =
        LLVMIsALoadInst(load) ? LLVMIsAGetElementPtrInst(LLVMGetOperand(load, 0)) : NULL;
    LLVMValueRef array = element ? LLVMIsALoadInst(LLVMGetOperand(element, 0)) : NULL;
    if (array && LLVMGetOperand(array, 0) == variable) values_add(&fetches, load);
  }
  return fetches;
}

// A number is read at once, to be copied. A pointer is used where it lies.
static bool is_read_as_number(LLVMValueRef fetch) {
  EACH_USE (use, fetch) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user) && LLVMTypeOf(user) != ir_pointer_type()) return true;
  }
  return false;
}

static void erase_if_unused(LLVMValueRef value) {
  if (!LLVMGetFirstUse(value)) LLVMInstructionEraseFromParent(value);
}

static void replace_fetch(LLVMValueRef fetch, LLVMValueRef address) {
  LLVMValueRef element = LLVMGetOperand(fetch, 0), array = LLVMGetOperand(element, 0);
  ir_replace(fetch, address);
  erase_if_unused(element);
  erase_if_unused(array);
}

static void unpack(LLVMValueRef old) {
  LLVMValueRef keeping = LLVMGetUser(LLVMGetFirstUse(LLVMGetParam(old, 0)));
  Values fetches = fetches_through(LLVMGetOperand(keeping, 1));
  unsigned count = 1;
  FOR_EACH (fetch, &fetches) count = MAX(count, index_of(*fetch) + 1);
  LLVMTypeRef types[count];
  for (unsigned i = 0; i < count; i++) types[i] = ir_pointer_type();
  FOR_EACH (fetch, &fetches) {
    if (is_read_as_number(*fetch)) types[new_place(index_of(*fetch), count)] = ir_int_type(64);
  }
  LLVMValueRef kernel = with_parameters(old, types, count), addresses[count];
  for (unsigned i = 0; i < count; i++) {
    addresses[i] = ir_add_alloca(kernel, types[i]);
    LLVMBuildStore(ir_before(keeping), LLVMGetParam(kernel, i), addresses[i]);
  }
  FOR_EACH (fetch, &fetches) replace_fetch(*fetch, addresses[new_place(index_of(*fetch), count)]);
  LLVMInstructionEraseFromParent(keeping);
  LLVMDeleteFunction(old);
  VECTOR_FREE(&fetches);
}

static bool is_kernel_to_change(LLVMValueRef function) {
  return text_starts_with(ir_name(function), "__omp_offloading_") && !LLVMIsDeclaration(function) &&
         LLVMGetLinkage(function) == LLVMWeakODRLinkage && LLVMCountParams(function) &&
         !ir_string_attribute(function, DONE_ATTRIBUTE);
}

void pass_kernel_parameters(LLVMModuleRef module) {
  if (OWN_RELEASE->launch_version != VERSION_ENVIRONMENT_LAST) return;
  bool is_packed =
      ir_is_from(module, "clang") && !ir_is_for_nvidia(module) && !ir_is_for_amd(module);
  EACH_FUNCTION (function, module)
    if (is_kernel_to_change(function)) (is_packed ? unpack : rotate)(function);
}
