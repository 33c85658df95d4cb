// Has the mapper of a polymorphic scalar map what the dynamic type adds to the declared one. See
// flang/maps/scalar_mappers.c.
//
//   %count = udiv %size, 56   ->   push(%begin, %size, no direction)
//                                  push(%begin + 56, %size - 56, %type), unless that is empty
//                                  %count = udiv min(%size, 56), 56
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "wire/fortran_section.h"
#include "wire/map_type.h"

// A mapper's parameters, which are also those of what it calls for each item.
enum { BEGIN = 2, SIZE, TYPE, PARAMETERS = 6 };

static void push(LLVMBuilderRef builder, LLVMValueRef *item) {
  ir_call(builder, ir_void_type(), "__tgt_push_mapper_component", item, PARAMETERS);
}

// With no extension, the whole is named once more in its place.
static void map_extension(LLVMValueRef mapper, LLVMValueRef count) {
  LLVMValueRef item[PARAMETERS], declared = LLVMGetOperand(count, 1);
  LLVMGetParams(mapper, item);
  LLVMValueRef size = item[SIZE], type = item[TYPE];
  LLVMBuilderRef builder = ir_before(count);
  item[TYPE] = LLVMBuildAnd(builder, type, ir_int64(~(uint64_t)(TYPE_TO | TYPE_FROM)), "");
  push(builder, item);

  LLVMValueRef is_extended = LLVMBuildICmp(builder, LLVMIntUGT, size, declared, "");
  LLVMValueRef skipped = LLVMBuildSelect(builder, is_extended, declared, ir_int64(0), "");
  item[BEGIN] = LLVMBuildGEP2(builder, ir_int_type(8), item[BEGIN], &skipped, 1, "");
  item[SIZE] = LLVMBuildSub(builder, size, skipped, "");
  item[TYPE] = LLVMBuildSelect(builder, is_extended, type, item[TYPE], "");
  push(builder, item);
  LLVMSetOperand(count, 0, LLVMBuildSelect(builder, is_extended, declared, size, ""));
}

static LLVMValueRef count_of_elements(LLVMValueRef mapper) {
  EACH_USE (use, LLVMGetParam(mapper, SIZE))
    if (LLVMGetInstructionOpcode(LLVMGetUser(use)) == LLVMUDiv) return LLVMGetUser(use);
  return NULL;
}

void pass_extensions(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    if (!text_starts_with(ir_name(function), ".omp_mapper." FORTRAN_SCALAR_MAPPER_PREFIX)) continue;
    LLVMValueRef count = count_of_elements(function);
    if (count) map_extension(function, count);
  }
}
