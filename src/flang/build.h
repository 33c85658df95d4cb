// Adds operations to FIR. There is one place of insertion, and what is built has its source line.
#pragma once

#include "flang/fir.h"

void build_before(MlirOperation operation);

// `result` is a type, or NULL for none. `attributes` is the inside of a dictionary.
MlirValue build(const char *name, const char *result, Operands operands, const char *attributes);

// A copy of `operation`, in which these take the place of the first operands.
MlirOperation build_clone(MlirOperation operation, Operands operands);
// A copy of it and of those that give its operands, such as an address, a shape and numbers.
MlirOperation build_clone_with_operands(MlirOperation operation);
// A copy of a function, for this file alone. The place of insertion moves.
MlirOperation build_private_copy(MlirOperation function, const char *name);
// An operation with no result, and one region that has no block yet.
MlirOperation build_holder(const char *name, Operands operands, const char *attributes);
// A loop whose iterations may run in any order. Returns its body, whose argument is the counter.
MlirBlock build_loop(MlirValue lower, MlirValue upper, MlirValue step);
// Where the two branches of a fir.if end.
typedef struct {
  MlirOperation end_if_so, end_if_not;
} BuiltChoice;

BuiltChoice build_if(MlirValue condition);
MlirValue build_constant(int64_t number, const char *type);
MlirValue build_convert(MlirValue value, const char *type);
MlirValue build_select(MlirValue condition, MlirValue if_so, MlirValue if_not);
// `name` is an operation on two values whose result has their type, such as "arith.addi".
MlirValue build_binary(const char *name, MlirValue left, MlirValue right);
// Whether an optional argument is there. Any other variable is.
MlirValue build_is_present(MlirValue variable);

// Both are indices.
typedef struct {
  MlirValue lower, extent;
} BuiltDimension;

BuiltDimension build_dimension(MlirValue descriptor, size_t dimension);

// The address of a new variable on the stack.
MlirValue build_variable(const char *type);
// Makes that a scalar variable of the program's, with one of Fortran's attributes.
MlirValue build_declaration(MlirValue address, const char *symbol, const char *attribute);
// The address of a component, whose type is `type`, of the variable at `address`.
MlirValue build_component(MlirValue address, size_t index, const char *type);
// `address` is a !fir.ref.
MlirValue build_load(MlirValue address);
void build_store(MlirValue value, MlirValue address);
// A new variable with the value of the one at `address`, whose size is a constant.
MlirValue build_copy_of(MlirValue address);
// The bytes that a value of the type takes, as an index.
MlirValue build_size_of(const char *type);

// A POINTER to a new array of indices: `unset` of them, and then the values.
MlirValue build_indices(size_t unset, Operands values);
MlirValue build_index_at(MlirValue indices, size_t index);

// Adds a constant llvm.mlir.global.
void build_bytes(const char *name, const char *bytes, size_t size);
// A POINTER to an llvm.mlir.global.
MlirValue build_address_of(const char *global);
// The address of a terminated copy of `text`.
MlirValue build_string(const char *text);
// A POINTER to a new static byte, which starts as 0.
MlirValue build_flag(void);
// Adds the symbol `name`, whose source in FIR is `text`, unless it is there. Returns it.
MlirOperation build_define(const char *name, const char *text);
// Calls a C function, and declares it if need be. `result` may be NULL.
MlirValue build_call(const char *function, const char *result, Operands arguments);

// The type that C's pointers have.
#define POINTER "!fir.ref<i8>"
