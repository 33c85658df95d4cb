#include "passes/variants/variant.h"

#include "passes/lower/kernel.h"
#include "passes/variants/variant_bridge.h"

#include <string.h>

#define KERNEL_ATTRIBUTE "ferry-variant-of"
#define POINTERS_ATTRIBUTE "ferry-pointer-terms"

// Each variant takes as long to link as its kernel.
enum { LARGEST_KERNEL = 8000, LARGEST_KEPT_VARIANT = 500 };

bool states_term(LLVMValueRef instruction) {
  return ir_calls(instruction, REQUIRE_CALL) || ir_calls(instruction, DISTINCT_CALL) ||
         ir_calls(instruction, COVER_CALL) || ir_calls(instruction, GUESS_CALL) ||
         ir_calls(instruction, RECIPROCAL_CALL);
}

bool is_only_a_note(LLVMValueRef instruction) {
  return ir_calls(instruction, "llvm.assume") || ir_calls(instruction, "llvm.lifetime.") ||
         ir_calls(instruction, "llvm.experimental.noalias.scope.decl") ||
         ir_calls(instruction, IS_ONLY_ITERATION) || states_term(instruction);
}

bool is_ordinary_access(LLVMValueRef instruction) {
  return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
         !LLVMGetVolatile(instruction) &&
         LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}

void declare_as_milestone(LLVMValueRef function) {
  enum { INACCESSIBLE_MEMORY = 3 << 2 };
  unsigned memory = LLVMGetEnumAttributeKindForName("memory", strlen("memory"));
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(ir_context(), memory, INACCESSIBLE_MEMORY));
  static const char *const promises[] = {"nounwind", "nosync", "nofree"};
  for (size_t i = 0; i < COUNT_OF(promises); i++) ir_add_attribute(function, promises[i]);
}

unsigned parameter_place(LLVMValueRef parameter) {
  unsigned place = 0;
  while (LLVMGetParam(LLVMGetParamParent(parameter), place) != parameter) place++;
  return place;
}

bool is_variant(LLVMValueRef function) { return ir_string_attribute(function, KERNEL_ATTRIBUTE); }

size_t instruction_count_of(LLVMValueRef function) {
  size_t count = 0;
  EACH_INSTRUCTION (instruction, function) count++;
  return count;
}

const char *kernel_name_of(LLVMValueRef version) {
  return is_variant(version) ? ir_string_attribute(version, KERNEL_ATTRIBUTE) : ir_name(version);
}

static const char *variant_name(LLVMValueRef version, unsigned number) {
  return string_format("%s" VARIANT_INFIX "%u", kernel_name_of(version), number);
}

static LLVMValueRef variant_numbered(LLVMValueRef version, unsigned number) {
  return LLVMGetNamedFunction(LLVMGetGlobalParent(version), variant_name(version, number));
}

static unsigned last_number(LLVMValueRef version) {
  unsigned number = MOST_VARIANTS;
  while (number && !variant_numbered(version, number)) number--;
  return number;
}

LLVMValueRef fastest_version_of(LLVMValueRef version) {
  unsigned number = last_number(version);
  return number ? variant_numbered(version, number) : version;
}

Values fastest_versions(LLVMModuleRef module) {
  Values versions = {0};
  EACH_FUNCTION (kernel, module) {
    if (kernel_mode(kernel) != SPMD || is_variant(kernel) ||
        ir_enum_attribute(kernel, LLVMAttributeFunctionIndex, "optnone") ||
        instruction_count_of(kernel) > LARGEST_KERNEL)
      continue;
    values_add(&versions, fastest_version_of(kernel));
  }
  return versions;
}

LLVMValueRef variant_add(LLVMValueRef version) {
  LLVMValueRef variant = ir_copy_kernel(version);
  ir_rename(variant, variant_name(version, last_number(version) + 1));
  ir_set_string_attribute(variant, KERNEL_ATTRIBUTE, kernel_name_of(version));
  return variant;
}

LLVMValueRef variant_for_pointers(LLVMValueRef version) {
  bool serves = is_variant(version) && (ir_string_attribute(version, POINTERS_ATTRIBUTE) ||
                                        instruction_count_of(version) > LARGEST_KEPT_VARIANT);
  LLVMValueRef variant = serves ? version : variant_add(version);
  ir_set_string_attribute(variant, POINTERS_ATTRIBUTE, "");
  return variant;
}

void variant_simplify(LLVMValueRef variant) {
  ir_run_function_passes(variant, "sccp,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,"
                                  "simplifycfg,instcombine<no-verify-fixpoint>,adce");
}

static const char *terms_name(LLVMValueRef variant) {
  return string_format("%s" TERMS_SUFFIX, ir_name(variant));
}

Steps variant_terms(LLVMValueRef variant) {
  Steps terms = {0};
  LLVMValueRef constant = LLVMGetNamedGlobal(LLVMGetGlobalParent(variant), terms_name(variant));
  size_t size = 0;
  const char *bytes = constant ? LLVMGetAsString(LLVMGetInitializer(constant), &size) : NULL;
  for (size_t offset = 0; offset < size; offset += sizeof(TermStep)) {
    TermStep step;
    memcpy(&step, bytes + offset, sizeof step);
    ir_require(VECTOR_PUSH(&terms, step));
  }
  return terms;
}

void variant_set_terms(LLVMValueRef variant, const Steps *terms) {
  LLVMValueRef bytes = LLVMConstStringInContext(ir_context(), (const char *)terms->items,
                                                terms->count * sizeof(TermStep), true);
  LLVMValueRef constant = LLVMAddGlobalInAddressSpace(
      LLVMGetGlobalParent(variant), LLVMTypeOf(bytes), terms_name(variant), GLOBAL_SPACE);
  LLVMSetInitializer(constant, bytes);
  LLVMSetGlobalConstant(constant, true);
  LLVMSetVisibility(constant, LLVMProtectedVisibility);
}
