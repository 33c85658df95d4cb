// What passes need of LLVM and its C API lacks. bridge.cpp lends analyses from the C++ one,
// and edit_bridge.cpp changes to the IR.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

// `passes` are as `opt -passes` takes them, and run even if the function was compiled with -O0.
void ir_run_function_passes(LLVMValueRef function, const char *passes);
// `passes` are as `opt -passes` takes them. `machine` may be NULL.
void ir_run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine);
// Whether this release's pass, by the name of its class, can be trusted.
bool ir_pass_is_sound(const char *name, size_t length);
// Sets one of LLVM's options as `-mllvm -NAME=VALUE` does, if this release has it.
void ir_set_option(const char *name, const char *value);
// The same, unless it has been set.
void ir_suggest_option(const char *name, const char *value);
// Deletes the output that the compiler has begun to write.
void ir_remove_unfinished_files(void);

// A hash table from addresses to words. An absent key has the value 0.
typedef struct Table Table;
Table *table_new(void);
void table_free(Table *table);
uintptr_t table_get(const Table *table, const void *key);
void table_set(Table *table, const void *key, uintptr_t value);

// A jump has one successor, and a branch two and a condition. `value` may be any, or NULL.
bool ir_is_jump(LLVMValueRef value);
bool ir_is_branch(LLVMValueRef value);
bool ir_is_atomic(LLVMValueRef instruction);
// Whether it treats tiny floating-point numbers as IEEE 754 says.
bool ir_keeps_subnormals(LLVMValueRef function);
bool ir_may_read(LLVMValueRef instruction);
bool ir_may_write(LLVMValueRef instruction);
// Whether it has no effect and cannot trap, whatever its operands hold.
bool ir_is_speculatable(LLVMValueRef instruction);
// Returns whether the getelementptr adds a constant, and if so adds that to `offset`.
bool ir_add_constant_offset(LLVMModuleRef module, LLVMValueRef address, int64_t *offset);
// The variable of the debug information that an alloca holds, or NULL, and its name.
LLVMMetadataRef ir_declared_variable(LLVMValueRef variable, const char **name, size_t *length);
// From each block to its immediate post-dominator, if it has one. The caller frees it.
Table *ir_post_dominators(LLVMValueRef function);

// Returns the new block, which starts with `instruction` and to which the old one now branches.
LLVMBasicBlockRef ir_split_before(LLVMValueRef instruction);
// Puts a new block on each edge from `from` to `to`, and returns it.
LLVMBasicBlockRef ir_split_edges(LLVMBasicBlockRef from, LLVMBasicBlockRef to);
void ir_move_before(LLVMValueRef instruction, LLVMValueRef place);
// Takes away flags such as `inbounds` and `nuw`.
void ir_drop_wrap_flags(LLVMValueRef instruction);
// After edges were added: a use that its value no longer dominates gets poison along them.
void ir_repair_dominance(LLVMValueRef function);
// Returns false, and changes nothing, if LLVM cannot.
bool ir_inline(LLVMValueRef call);
// Puts an alloca that is only loaded and stored into registers, even at -O0.
void ir_promote_variable(LLVMValueRef variable);
// Turns the constant expressions that use `global` into instructions.
void ir_expand_constant_users(LLVMValueRef global);
// Turns an atomicrmw or cmpxchg into a plain load and store.
void ir_make_plain(LLVMValueRef atomic);

// Returns the function that takes the place of `function`, which must not be called through a
// pointer. Its calls pass poison for the new, last parameter.
LLVMValueRef ir_add_parameter(LLVMValueRef function, LLVMTypeRef type);
// Returns a function of `type` that has taken the name, the body and the uses of `function`, but
// not what was said of its parameters. The caller replaces those, and deletes `function`.
LLVMValueRef ir_move_body(LLVMValueRef function, LLVMTypeRef type);
// Passes a copy on the stack for the struct argument or result `place` of a call, which is at the
// generic pointer `address`. Returns false if the argument is no such struct.
bool ir_pass_through_stack(LLVMValueRef call, unsigned place, LLVMValueRef address);
// Gives the uses of `variable`, an alloca, to the generic pointer `address`, and deletes it.
// Returns a use that cannot do without an address of the stack's own space, or else NULL.
LLVMValueRef ir_replace_alloca(LLVMValueRef variable, LLVMValueRef address);

LLVM_C_EXTERN_C_END
