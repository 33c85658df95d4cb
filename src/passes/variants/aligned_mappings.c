// Gives a kernel a variant for arguments that are aligned to 16 bytes, as nearly all mappings are,
// if the members of a struct or neighbouring elements can then move in one wide access.
//
//   define @k(ptr %points) {             define @k_variant_1(ptr align 16 %points) {
//     %x = load ptr %points[i].x    ->     call @__ferry_require(%points % 16 == 0)
//     %y = load ptr %points[i].y
#include "passes/analysis/origins.h"
#include "passes/pipeline.h"
#include "passes/variants/accesses.h"
#include "passes/variants/variant.h"
#include "passes/variants/variant_bridge.h"

#include <string.h>

enum { WIDEST_ACCESS = 16 };

static unsigned align_kind(void) {
  return LLVMGetEnumAttributeKindForName("align", strlen("align"));
}

static void declare_aligned(LLVMValueRef kernel, unsigned place) {
  LLVMAddAttributeAtIndex(kernel, place + 1,
                          LLVMCreateEnumAttribute(ir_context(), align_kind(), WIDEST_ACCESS));
}

static bool has_company(const Accesses *accesses, const Access *access) {
  LLVMValueRef own = access->instruction;
  FOR_EACH (other, &accesses->list) {
    if (other != access && other->is_plain && other->parameters == access->parameters &&
        LLVMGetInstructionOpcode(other->instruction) == LLVMGetInstructionOpcode(own) &&
        LLVMGetInstructionParent(other->instruction) == LLVMGetInstructionParent(own))
      return true;
  }
  return false;
}

// What is at a fixed place is read once, and is the same for all threads.
static bool could_start_wider_access(const Accesses *accesses, const Access *access) {
  LLVMValueRef instruction = access->instruction, address = ir_accessed_address(instruction);
  LLVMModuleRef module = ir_module_of(instruction);
  Origins origins = origins_of(module, address);
  VECTOR_FREE(&origins.objects);
  return origins.offset == UNKNOWN_OFFSET && LLVMGetAlignment(instruction) < WIDEST_ACCESS &&
         ir_known_alignment(address, module) > LLVMGetAlignment(instruction) &&
         has_company(accesses, access);
}

static bool gains_from(LLVMValueRef kernel, const Accesses *accesses, unsigned place) {
  if (ir_enum_attribute(kernel, place + 1, "align")) return false;
  bool gains = false;
  declare_aligned(kernel, place);
  FOR_EACH (access, &accesses->list) {
    gains = gains || (access->is_plain && access->parameters == (ParameterSet)1 << place &&
                      could_start_wider_access(accesses, access));
  }
  LLVMRemoveEnumAttributeAtIndex(kernel, place + 1, align_kind());
  return gains;
}

static void require_alignment(LLVMValueRef variant, unsigned place) {
  LLVMBuilderRef builder = ir_before(ir_after_variables(variant));
  LLVMValueRef address =
      LLVMBuildPtrToInt(builder, LLVMGetParam(variant, place), ir_int_type(64), "");
  LLVMValueRef rest = LLVMBuildAnd(builder, address, ir_int64(WIDEST_ACCESS - 1), "");
  ir_call(builder, ir_void_type(), REQUIRE_CALL, ARGUMENTS(LLVMBuildIsNull(builder, rest, "")));
  declare_aligned(variant, place);
}

// Nothing may simplify the variant from here until the host has its terms, which would then be
// true.
void pass_aligned_mappings(LLVMModuleRef module) {
  Values versions = fastest_versions(module);
  FOR_EACH (version, &versions) {
    Accesses accesses = accesses_of(*version);
    LLVMValueRef variant = *version;
    for (unsigned place = 0; place < 64; place++) {
      if (!(accesses.accessed >> place & 1) || !gains_from(*version, &accesses, place)) continue;
      variant = variant_for_pointers(variant);
      require_alignment(variant, place);
    }
    VECTOR_FREE(&accesses.list);
  }
  VECTOR_FREE(&versions);
}
