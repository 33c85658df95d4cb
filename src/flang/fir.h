// What every repair needs of MLIR's C API. Operations are known by their names, and types and
// attributes by their text, because flang's dialects have no C API. One thread repairs one module,
// and the compiler then ends, so strings and lists are never freed.
#pragma once

#include "base/string_format.h"
#include "base/vector.h"
#include "flang/dialect.h"

#include <mlir-c/IR.h>

#define REPAIR(name, sides) void repair_##name(MlirOperation module);
#include "flang/repairs.def"
#undef REPAIR

typedef VECTOR(MlirOperation) Operations;
typedef VECTOR(MlirValue) Operands;

// A list of values that lasts as long as the enclosing block.
#define OPERANDS(...)                                                                              \
  ((Operands){(MlirValue[]){__VA_ARGS__}, sizeof(MlirValue[]){__VA_ARGS__} / sizeof(MlirValue)})
#define NO_OPERANDS ((Operands){0})

#define EACH_USE(use, value)                                                                       \
  for (MlirOpOperand use = mlirValueGetFirstUse(value); !mlirOpOperandIsNull(use);                 \
       use = mlirOpOperandGetNextUse(use))

void fir_use_module(MlirOperation module);

void fir_require(Error *error);
// Ends the compiler with `error`, which is about the source line of `at`.
_Noreturn void fir_refuse(MlirOperation at, Error *error);

// Reading

bool operations_contain(const Operations *operations, MlirOperation operation);
// A null operation has no name.
bool fir_is(MlirOperation operation, const char *name);
// Those inside `root`, at any depth and in order. A NULL `name` matches all.
Operations fir_find(MlirOperation root, const char *name);
// The nearest operation of that name around `operation`; null if there is none.
MlirOperation fir_enclosing(MlirOperation operation, const char *name);
bool fir_is_inside(MlirOperation operation, MlirOperation outer);
// Whether `first` comes before `second` in the program's text. Neither may hold the other.
bool fir_comes_before(MlirOperation first, MlirOperation second);
// The operation in `block` that is or holds `operation`; null if there is none.
MlirOperation fir_holder_in(MlirBlock block, MlirOperation operation);
// The function, global or privatizer of that name; null if there is none.
MlirOperation fir_symbol(MlirOperation module, MlirStringRef name);
// The function that a call names; null if it names none.
MlirOperation fir_callee(MlirOperation call);
// The one of `symbols`, such as functions, that is called `name`; null if there is none.
MlirOperation fir_named(const Operations *symbols, const char *name);
// The fir.global that `address` lies in; null if there is none.
MlirOperation fir_global_of(MlirOperation module, MlirValue address);
// Whether this file gives the fir.global its storage.
bool fir_is_defined_here(MlirOperation global);
// What each item of one of a construct's clauses names, such as "reduction_syms".
Operations fir_symbols_in(MlirOperation module, MlirOperation construct, const char *clause);
// Null for a block's argument.
MlirOperation fir_definition(MlirValue value);
// The first block of the first region.
MlirBlock fir_body(MlirOperation operation);
bool fir_is_used(MlirValue value);

// How the type of an assumed-rank array starts.
#define ANY_RANK "!fir.array<*:"

const char *fir_type_text(MlirType type);
const char *fir_type_of(MlirValue value);
// `kind` is a word such as "ref", for "!fir.ref<f32>".
bool fir_type_is(const char *type, const char *kind);
bool fir_type_is_descriptor(const char *type);
// A number or a logical.
bool fir_type_is_scalar(const char *type);
// "f32" of "!fir.ref<f32>". Empty if it has no such part.
const char *fir_type_inside(const char *type);
// The type of the data behind any addresses and descriptors.
const char *fir_type_behind(const char *type);
// "f32" of "!fir.array<?x4xf32>", with a rank of 2. Any other type is its own element.
const char *fir_type_element(const char *type, size_t *rank);
typedef VECTOR(const char *) Types;
// Those of a derived type's components, in order.
Types fir_type_components(const char *type);
// An attribute's text, or a string's contents. Empty if it is absent.
const char *fir_attribute(MlirOperation operation, const char *name);
bool fir_attribute_has(MlirOperation operation, const char *name, const char *word);

// An operation with several lists of operands has them in numbered groups.
Operands fir_group(MlirOperation operation, unsigned group);

typedef struct {
  const char *file;
  unsigned line, column;
} FirPlace;

FirPlace fir_place(MlirOperation operation);
// That place and a name, as the runtime reads those of a variable.
const char *fir_encode_place(MlirOperation operation, const char *name);

// Changing

MlirType fir_type(const char *text);
void fir_set_attribute(MlirOperation operation, const char *name, const char *text);
void fir_set_string(MlirOperation operation, const char *name, const char *string);
void fir_remove_attribute(MlirOperation operation, const char *name);
void fir_declare_target(MlirOperation function);
void fir_add_operand(MlirOperation operation, MlirValue value);
// Adds a last one to a function that has a body.
MlirValue fir_add_parameter(MlirOperation function, MlirType type);
void fir_set_group(MlirOperation operation, unsigned group, Operands operands);
void fir_add_to_group(MlirOperation operation, unsigned group, MlirValue value);
// Inside `scope`, gives the uses of `old` to `new`.
void fir_replace_inside(MlirValue old, MlirValue new, MlirOperation scope);
// The same for each result.
void fir_redirect_inside(MlirOperation old, MlirOperation new, MlirOperation scope);
