// What a debugger is told of variables. LLVM's C API can neither read nor change that.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

// Says that a variable of the source lies at an address for as long as its function runs.
typedef struct {
  void *record;
  LLVMValueRef address;
  LLVMMetadataRef variable, type;
  const char *name, *function; // the latter is the one that has the variable, inlined or not
  bool is_parameter;
} Declaration;

// In the order of the code. `visit` may change or delete what it is given.
void ir_visit_declarations(LLVMValueRef function, void (*visit)(Declaration *, void *context),
                           void *context);
// `record` is that of a declaration.
void ir_delete_declaration(void *record);

// The variable is then what the DWARF `operations` make of `address`.
void ir_redeclare(const Declaration *declaration, LLVMValueRef address, const uint64_t *operations,
                  size_t count);
// Whether its operations do nothing but name an address space.
bool ir_is_plain_declaration(const Declaration *declaration);
// For this declaration alone.
void ir_set_variable_type(Declaration *declaration, LLVMMetadataRef type);

// Both look through typedefs and qualifiers. The second is NULL for a type that is no reference.
bool ir_is_pointer_type(LLVMMetadataRef type);
LLVMMetadataRef ir_referred_type(LLVMMetadataRef type);

// Appends to the operations that find the elements of each of Fortran's arrays with a descriptor.
void ir_extend_data_locations(LLVMModuleRef module, const uint64_t *operations, size_t count);

// Raises the version of the module's debug information, if it has any.
void ir_require_dwarf_version(LLVMModuleRef module, unsigned version);

LLVM_C_EXTERN_C_END
