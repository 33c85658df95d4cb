// Tells the runtime where each of flang's constructs is. flang names no file, and for a kernel's
// launch no line either, though the call itself has both.
//
//   @place = ";unknown;unknown;0;0;;"
//   call @__tgt_target_kernel(ptr @ident.of.place, ...), !dbg solver.f90:12:9
// becomes
//   @place.1 = ";/home/solver.f90;solver::step;12;9;;"
//   call @__tgt_target_kernel(ptr @ident.of.place.1, ...)
#include "passes/check/source_line.h"
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "symbols/demangle.h"
#include "symbols/source.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { IDENT_LENGTH = 3, IDENT_TEXT, IDENT_FIELDS };

// NULL if the value is no constant with a place.
static const char *text_of_ident(LLVMValueRef ident) {
  LLVMValueRef fields = LLVMIsAGlobalVariable(ident) ? LLVMGetInitializer(ident) : NULL;
  LLVMValueRef string = fields ? LLVMGetAggregateElement(fields, IDENT_TEXT) : NULL;
  LLVMValueRef text = string && LLVMIsAGlobalVariable(string) ? LLVMGetInitializer(string) : NULL;
  size_t length;
  return text && LLVMIsAConstantDataArray(text) ? LLVMGetAsString(text, &length) : NULL;
}

static LLVMValueRef add_constant(LLVMModuleRef module, LLVMValueRef value) {
  LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), "");
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, true);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
  return global;
}

static LLVMValueRef add_ident(LLVMModuleRef module, LLVMValueRef old, const char *text) {
  LLVMValueRef fields[IDENT_FIELDS];
  for (unsigned i = 0; i < IDENT_LENGTH; i++)
    fields[i] = LLVMGetAggregateElement(LLVMGetInitializer(old), i);
  fields[IDENT_LENGTH] = ir_int32(strlen(text));
  fields[IDENT_TEXT] =
      add_constant(module, LLVMConstStringInContext(ir_context(), text, strlen(text), false));
  return add_constant(module,
                      LLVMConstNamedStruct(LLVMGlobalGetValueType(old), fields, IDENT_FIELDS));
}

// The body of a task or a parallel region is named after its procedure: _QMsolverPstep..omp_par.
static Text procedure_of(LLVMValueRef call) {
  const char *name = ir_name(ir_function_of(call));
  int length = (int)strcspn(name, ".");
  if (length && name[length - 1] == '_') length--; // of an external procedure
  return demangle(text_format("%.*s", length, name).chars);
}

// A launch that is the first to need a mapper has the mapper's line. The kernel's name ends with
// its own, and perhaps a count: "..._l12_1.region_id".
static unsigned line_of(LLVMValueRef call) {
  enum { KERNEL = 4 };
  unsigned line = LLVMGetDebugLocLine(call);
  if (!ir_calls(call, "__tgt_target_kernel") || LLVMGetNumArgOperands(call) <= KERNEL) return line;
  for (const char *at = ir_name(LLVMGetOperand(call, KERNEL)); (at = strstr(at, "_l")); at++)
    if (isdigit((unsigned char)at[2])) line = (unsigned)strtoul(at + 2, NULL, 10);
  return line;
}

// The end of a data region has the line of its start, which flang has given it.
static const char *describe(LLVMValueRef call, SourcePlace given) {
  Text line = source_line_of(call);
  int file_length = (int)(strrchr(line.chars, ':') - line.chars);
  return string_format(";%.*s;%s;%u;%u;;", file_length, line.chars, procedure_of(call).chars,
                       given.line ? given.line : line_of(call),
                       given.line ? given.column : LLVMGetDebugLocColumn(call));
}

// Both ends of a region must have the same ident, by whose text the runtime pairs them.
static void place_call(LLVMValueRef call, Table *replacements) {
  LLVMValueRef old = LLVMGetOperand(call, 0);
  const char *text = text_of_ident(old);
  if (!text || !*source_line_of(call).chars) return;
  SourcePlace given = source_of_construct(text);
  LLVMValueRef ident = (LLVMValueRef)table_get(replacements, old);
  if (!ident) ident = add_ident(ir_module_of(call), old, describe(call, given));
  if (given.line) table_set(replacements, old, (uintptr_t)ident);
  LLVMSetOperand(call, 0, ident);
}

// flang gives its module this name, where clang gives the file's.
static bool is_from_flang(LLVMModuleRef module) {
  size_t length;
  return strcmp(LLVMGetSourceFileName(module, &length), "FIRModule") == 0;
}

void pass_construct_places(LLVMModuleRef module) {
  if (!is_from_flang(module)) return;
  Table *replacements = table_new();
  EACH_FUNCTION (function, module) {
    EACH_INSTRUCTION (instruction, function)
      if (ir_calls(instruction, "__tgt_target_")) place_call(instruction, replacements);
  }
  table_free(replacements);
}
