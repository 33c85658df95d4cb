#include "passes/queueing/plain.h"

#include "base/text.h"
#include "passes/queueing/queueing_bridge.h"
#include "wire/queueing.h"

#include <string.h>

enum { NOT_PLAIN = 1, PLAIN };

LLVMValueRef named_callee(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction)) return NULL;
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  return callee && LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(instruction) ? callee
                                                                                            : NULL;
}

// Their declarations do not show it. They are LLVM's, libomp's, flang's and Ferry's own.
static const char *const harmless_prefixes[] = {
    "llvm.assume",
    "llvm.experimental.constrained.",
    "llvm.experimental.noalias.",
    "llvm.prefetch",
    "llvm.stackrestore",
    "llvm.stacksave",
    "__divdc3",
    "__divsc3",
    "__muldc3",
    "__mulsc3",
    "__kmpc_global_thread_num",
    "omp_get_default_device",
    "omp_get_thread_num",
    "_FortranAIsContiguous",
    "_FortranALbound",
    "_FortranAPointerAssociate",
    "_FortranASize",
    "__ferry_fortran_device_address",
    "__ferry_fortran_measure",
    "__ferry_fortran_note_shape",
    "__ferry_fortran_refuse_",
    "__ferry_fortran_rows",
    "__ferry_stepped_section",
    "__ferry_strided_section",
    MAKE_LINK_SYMBOL,
};

static bool takes_real_first(LLVMValueRef function) {
  if (!LLVMCountParams(function)) return false;
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(function, 0)));
  return kind != LLVMPointerTypeKind && kind != LLVMIntegerTypeKind;
}

// The optimizer declares nothing about many functions of libm, nor about those that it brings in
// itself. Some programs have a log or a logf of their own, which takes text.
static bool is_mathematical(LLVMValueRef function) {
  static const char *const stems[] = {
      "acos", "acosh", "asin",   "asinh",  "atan",      "atan2",   "atanh", "cabs",   "carg",
      "cbrt", "ccos",  "cexp",   "clog",   "cos",       "cosh",    "cpow",  "csin",   "csqrt",
      "erf",  "erfc",  "exp",    "exp10",  "exp2",      "expm1",   "fdim",  "fmod",   "hypot",
      "j0",   "j1",    "ldexp",  "lgamma", "llrint",    "llround", "log",   "log10",  "log1p",
      "log2", "lrint", "lround", "pow",    "remainder", "scalbn",  "sin",   "sincos", "sinh",
      "sqrt", "tan",   "tanh",   "tgamma", "y0",        "y1"};
  const char *name = ir_name(function);
  if (!takes_real_first(function)) return false;
  for (size_t i = 0; i < COUNT_OF(stems); i++) {
    if (!text_starts_with(name, stems[i])) continue;
    const char *suffix = name + strlen(stems[i]);
    if (!*suffix || strcmp(suffix, "f") == 0 || strcmp(suffix, "l") == 0) return true;
  }
  return false;
}

static bool is_harmless(LLVMValueRef function) {
  for (size_t i = 0; i < COUNT_OF(harmless_prefixes); i++)
    if (text_starts_with(ir_name(function), harmless_prefixes[i])) return true;
  return is_mathematical(function);
}

// The optimizer declares omp_get_wtime and its kin to only read.
static bool is_plain_declaration(LLVMValueRef call, LLVMValueRef callee) {
  return is_harmless(callee) ||
         (call_is_stateless(call) && !text_starts_with(ir_name(callee), "omp_get_w"));
}

// A recursive function counts as not plain.
static bool is_plain_function(Table *known, LLVMValueRef function) {
  if (table_get(known, function)) return table_get(known, function) == PLAIN;
  table_set(known, function, NOT_PLAIN);
  EACH_INSTRUCTION (instruction, function)
    if (!LLVMIsAReturnInst(instruction) && !is_plain(known, instruction)) return false;
  table_set(known, function, PLAIN);
  return true;
}

bool is_plain(Table *known, LLVMValueRef instruction) {
  if (is_volatile_or_atomic(instruction)) return false;
  if (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction)) {
    LLVMValueRef callee = named_callee(instruction);
    if (!callee) return false;
    return has_final_body(callee) ? is_plain_function(known, callee)
                                  : is_plain_declaration(instruction, callee);
  }
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return !LLVMIsATerminatorInst(instruction) || ir_is_jump(instruction) ||
         ir_is_branch(instruction) || opcode == LLVMSwitch || opcode == LLVMUnreachable;
}
