// What every pass needs of LLVM's C API. One thread runs passes, on the modules of one context at a
// time. A pass that cannot go on ends the compiler with a message.
#pragma once

#include "base/string_format.h"
#include "base/vector.h"
#include "passes/bridge.h"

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

// A list of arguments and its length, for ir_call.
#define ARGUMENTS(...)                                                                             \
  (LLVMValueRef[]){__VA_ARGS__}, sizeof(LLVMValueRef[]){__VA_ARGS__} / sizeof(LLVMValueRef)

void ir_use_context(LLVMContextRef context);
LLVMContextRef ir_context(void);

_Noreturn void ir_die(Error *error);
// The same, with the source line of `instruction` if it has one, and else its function.
_Noreturn void ir_die_at(LLVMValueRef instruction, Error *error);

static inline void ir_require(Error *error) {
  if (error) ir_die(error);
}

static inline void values_add(Values *values, LLVMValueRef value) {
  ir_require(VECTOR_PUSH(values, value));
}

// For the caller to dispose of. Its code is position-independent.
LLVMTargetMachineRef ir_machine(const char *triple, const char *processor, const char *features,
                                LLVMCodeGenOptLevel level);

// Address spaces, which have the same numbers on both kinds of GPU.
enum { GENERIC_SPACE, GLOBAL_SPACE, SHARED_SPACE = 3, CONSTANT_SPACE = 4, STACK_SPACE = 5 };

static inline bool is_shared_variable(LLVMValueRef value) {
  return LLVMIsAGlobalVariable(value) &&
         LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == SHARED_SPACE;
}

bool ir_is_for_amd(LLVMModuleRef module);
bool ir_is_for_nvidia(LLVMModuleRef module);
// Whether it is for an NVIDIA GPU, and not for the simulator of one.
bool ir_is_for_real_nvidia(LLVMValueRef function);
// Of one source file's code. `compiler` is "clang" or "flang".
bool ir_is_from(LLVMModuleRef module, const char *compiler);

const char *ir_name(LLVMValueRef value);
void ir_rename(LLVMValueRef value, const char *name);
LLVMValueRef ir_without_casts(LLVMValueRef value);
LLVMValueRef ir_function_of(LLVMValueRef instruction);
// Deletes one of LLVM's lists of what must be kept, and adds its entries that pass to `kept`.
void ir_take_used_list(LLVMValueRef list, bool (*passes)(LLVMValueRef), Values *kept);
// `name` is that of such a list. `kept` are plain pointers.
void ir_add_used_list(LLVMModuleRef module, const char *name, const Values *kept);

// Adds a constant that the host can read from the image.
void ir_export_bytes(LLVMModuleRef module, const char *name, const void *bytes, size_t size);

LLVMModuleRef ir_module_of(LLVMValueRef instruction);
// The bytes that a value of `type` takes in an array.
uint64_t ir_size_of(LLVMModuleRef module, LLVMTypeRef type);
// Of an alloca; UINT64_MAX if that is known only at run time.
uint64_t ir_variable_size(LLVMValueRef variable);
// Whether it is an alloca of constant size in the entry block, and so a part of the frame.
bool ir_is_fixed_variable(LLVMValueRef instruction);
// An alloca in the entry block of `function`, as a generic pointer.
LLVMValueRef ir_add_variable(LLVMValueRef function, LLVMTypeRef type);
// The same without the cast to a generic pointer.
LLVMValueRef ir_add_alloca(LLVMValueRef function, LLVMTypeRef type);
// The alloca behind a pointer from ir_add_variable.
LLVMValueRef ir_variable_at(LLVMValueRef address);
// The first instruction of `function` that is no fixed variable.
LLVMValueRef ir_after_variables(LLVMValueRef function);
// Of a load, a store or an atomic operation; else NULL.
LLVMValueRef ir_accessed_address(LLVMValueRef instruction);
// An internal function with an empty entry block, for the same processor as `parent`.
LLVMValueRef ir_add_helper(LLVMValueRef parent, const char *suffix, LLVMTypeRef type);
LLVMBasicBlockRef ir_add_block(LLVMValueRef function);
// Leaves `function` with one return, besides those of required tail calls. LLVM 23 has no such
// pass.
void ir_merge_returns(LLVMValueRef function);

// The function that an instruction calls by name, or NULL.
LLVMValueRef ir_callee(LLVMValueRef instruction);
// Whether `instruction` calls a function whose name starts with `prefix`.
bool ir_calls(LLVMValueRef instruction, const char *prefix);
// The calls of the function `name`, for the caller to free.
Values ir_calls_of(LLVMModuleRef module, const char *name);

// NULL if the function has no such attribute.
const char *ir_string_attribute(LLVMValueRef function, const char *key);
void ir_set_string_attribute(LLVMValueRef function, const char *key, const char *value);
LLVMAttributeRef ir_enum_attribute(LLVMValueRef function, LLVMAttributeIndex index,
                                   const char *name);
// Of the argument `place` of a call, which counts from 0.
LLVMAttributeRef ir_argument_attribute(LLVMValueRef call, unsigned place, const char *name);
void ir_add_attribute(LLVMValueRef function, const char *name);
void ir_remove_attribute(LLVMValueRef function, const char *name);
void ir_remove_parameter_attribute(LLVMValueRef function, unsigned place, const char *name);

unsigned ir_metadata_kind(const char *name);

LLVMValueRef ir_int32(uint64_t value);
LLVMValueRef ir_int64(uint64_t value);
LLVMTypeRef ir_int_type(unsigned bits);
LLVMTypeRef ir_pointer_type(void);
LLVMTypeRef ir_void_type(void);

// The one builder, placed before `instruction` and with its source line, or at the end of `block`.
LLVMBuilderRef ir_before(LLVMValueRef instruction);
LLVMBuilderRef ir_at_end(LLVMBasicBlockRef block);
// Calls the function `name`, and declares it if need be.
LLVMValueRef ir_call(LLVMBuilderRef builder, LLVMTypeRef result, const char *name,
                     LLVMValueRef *arguments, size_t count);
LLVMValueRef ir_call_function(LLVMBuilderRef builder, LLVMValueRef function,
                              LLVMValueRef *arguments, size_t count);
// Gives the uses and the attributes of a parameter of `old` to one of `heir`. Places count from 0.
void ir_hand_over_parameter(LLVMValueRef old, unsigned place, LLVMValueRef heir,
                            unsigned new_place);
// Gives the uses of `old` to `function`, and deletes it.
void ir_replace_function(LLVMValueRef old, LLVMValueRef function);
// Gives the uses of `instruction` to `value`, and deletes it.
void ir_replace(LLVMValueRef instruction, LLVMValueRef value);
