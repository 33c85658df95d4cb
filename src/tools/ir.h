// What every subcommand needs of LLVM's C API. All modules live in one context. A function here
// that fails ends the tool with a message.
#pragma once

#include "base/vector.h"
#include "tools/tool.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

typedef VECTOR(LLVMValueRef) Values;

// The body may delete the current item, or insert before it.
#define IR_EACH(Type, item, first, next)                                                           \
  for (Type item = (first), item##_next; item && (item##_next = next(item), true);                 \
       item = item##_next)
#define EACH_FUNCTION(function, module)                                                            \
  IR_EACH (LLVMValueRef, function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define EACH_GLOBAL(global, module)                                                                \
  IR_EACH (LLVMValueRef, global, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define EACH_BLOCK(block, function)                                                                \
  IR_EACH (LLVMBasicBlockRef, block, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define EACH_IN_BLOCK(instruction, block)                                                          \
  IR_EACH (LLVMValueRef, instruction, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define EACH_INSTRUCTION(instruction, function)                                                    \
  EACH_BLOCK (instruction##_block, function)                                                       \
    EACH_IN_BLOCK (instruction, instruction##_block)
#define EACH_USE(use, value) IR_EACH (LLVMUseRef, use, LLVMGetFirstUse(value), LLVMGetNextUse)

LLVMContextRef ir_context(void);
LLVMModuleRef ir_read(const char *path);
// Reads a function's body only if a link needs it.
LLVMModuleRef ir_read_lazily(const char *path);
// `library` is used up.
void ir_link(LLVMModuleRef module, LLVMModuleRef library);

// `triple` is the host's, NVIDIA's or AMD's. The code is position-independent.
LLVMTargetMachineRef ir_machine(const char *triple, const char *processor, const char *features,
                                LLVMCodeGenOptLevel level);
// `passes` are as `opt -passes` takes them. `machine` may be NULL.
void ir_run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine);
// Even if the function was compiled with -O0.
void ir_run_function_passes(LLVMValueRef function, const char *passes);
void ir_emit(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType type,
             const char *path);

const char *ir_name(LLVMValueRef value);
void ir_rename(LLVMValueRef value, const char *name);
LLVMValueRef ir_without_casts(LLVMValueRef value);
// Deletes one of LLVM's lists of what must be kept, and adds its entries that pass to `kept`.
void ir_take_used_list(LLVMValueRef list, bool (*passes)(LLVMValueRef), Values *kept);
// `name` is that of such a list. `kept` are plain pointers.
void ir_add_used_list(LLVMModuleRef module, const char *name, const Values *kept);
// The function that an instruction calls by name, or NULL.
LLVMValueRef ir_callee(LLVMValueRef instruction);
// NULL if the function has no such attribute.
const char *ir_string_attribute(LLVMValueRef function, const char *key);
LLVMAttributeRef ir_enum_attribute(LLVMValueRef function, LLVMAttributeIndex index,
                                   const char *name);
LLVMValueRef ir_int32(uint64_t value);
LLVMTypeRef ir_pointer_type(void);

// The one builder, placed before `instruction` or at the end of `block`.
LLVMBuilderRef ir_before(LLVMValueRef instruction);
LLVMBuilderRef ir_at_end(LLVMBasicBlockRef block);
// Calls the function `name`, and declares it if need be. `argument` may be NULL.
LLVMValueRef ir_call(LLVMBuilderRef builder, LLVMTypeRef result, const char *name,
                     LLVMValueRef argument);

static inline void values_add(Values *values, LLVMValueRef value) {
  tool_require(VECTOR_PUSH(values, value));
}
