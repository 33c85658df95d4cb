// What passes need of LLVM and its C API lacks. bridge.cpp lends it from the C++ one.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

// `passes` are as `opt -passes` takes them, and run even if the function was compiled with -O0.
void ir_run_function_passes(LLVMValueRef function, const char *passes);
// Sets one of LLVM's options as `-mllvm -NAME=VALUE` does, if this release has it.
void ir_set_option(const char *name, const char *value);
// Deletes the output that the compiler has begun to write.
void ir_remove_unfinished_files(void);

// A hash table from addresses to words. An absent key has the value 0.
typedef struct Table Table;
Table *table_new(void);
void table_free(Table *table);
uintptr_t table_get(const Table *table, const void *key);
void table_set(Table *table, const void *key, uintptr_t value);

LLVM_C_EXTERN_C_END
