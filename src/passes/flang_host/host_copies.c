// Hands the host's calls of a procedure that kernels call too to its copy, whose DO CONCURRENT
// loops are kernels: see flang/concurrent/serial_concurrent.c. The procedure itself does that, so
// it is all one whether a call comes from another file, a binding or a pointer.
//
//   define @add(%a) { ... }
//   ->  define @add(%a) { if (@omp_get_default_device() != -1) return @add_ferry0(%a); ... }
//
// A target region that runs on the host must keep its loops there, with the host's data. So it
// makes the host the default device while it lasts, which its teams, threads and tasks inherit.
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "wire/fortran_section.h"

#include <string.h>

enum { INITIAL_DEVICE = -1 };

static LLVMValueRef build_default_device(LLVMBuilderRef builder) {
  return ir_call(builder, ir_int_type(32), "omp_get_default_device", NULL, 0);
}

static void set_default_device(LLVMValueRef place, LLVMValueRef device) {
  ir_call(ir_before(place), ir_void_type(), "omp_set_default_device", ARGUMENTS(device));
}

static void stay_on_host(LLVMValueRef region) {
  LLVMValueRef start = ir_after_variables(region), usual = build_default_device(ir_before(start));
  set_default_device(start, ir_int32(INITIAL_DEVICE));
  EACH_INSTRUCTION (end, region)
    if (LLVMIsAReturnInst(end)) set_default_device(end, usual);
}

// What flang outlines from a region has the region's name, and more after a dot.
static bool is_region(LLVMValueRef function) {
  return text_starts_with(ir_name(function), "__omp_offloading_") &&
         !strchr(ir_name(function), '.') && !LLVMIsDeclaration(function);
}

// An external procedure's name has an underscore after the suffix. NULL if it is no copy.
static LLVMValueRef original_of(LLVMValueRef copy) {
  const char *name = ir_name(copy), *suffix = strstr(name, FORTRAN_HOST_COPY_SUFFIX);
  if (!suffix || LLVMIsDeclaration(copy)) return NULL;
  return LLVMGetNamedFunction(LLVMGetGlobalParent(copy),
                              string_format("%.*s%s", (int)(suffix - name), name,
                                            suffix + strlen(FORTRAN_HOST_COPY_SUFFIX)));
}

// Such as `byval` and `sret`, which are part of the calling convention.
static void copy_attributes(LLVMValueRef call, LLVMAttributeIndex index) {
  unsigned count = LLVMGetAttributeCountAtIndex(ir_callee(call), index);
  LLVMAttributeRef attributes[count + 1];
  LLVMGetAttributesAtIndex(ir_callee(call), index, attributes);
  for (unsigned i = 0; i < count; i++) LLVMAddCallSiteAttribute(call, index, attributes[i]);
}

static void return_by_call(LLVMBuilderRef builder, LLVMValueRef original, LLVMValueRef copy) {
  unsigned count = LLVMCountParams(original);
  LLVMValueRef arguments[count + 1];
  LLVMGetParams(original, arguments);
  LLVMValueRef call = ir_call_function(builder, copy, arguments, count);
  for (unsigned index = LLVMAttributeReturnIndex; index <= count; index++)
    copy_attributes(call, index);
  LLVMTypeOf(call) == ir_void_type() ? LLVMBuildRetVoid(builder) : LLVMBuildRet(builder, call);
}

static void hand_over(LLVMValueRef original, LLVMValueRef copy) {
  LLVMBasicBlockRef plain = ir_split_before(ir_after_variables(original)),
                    with_kernels = ir_add_block(original);
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(original));
  LLVMBuilderRef builder = ir_before(jump);
  LLVMValueRef stays = LLVMBuildICmp(builder, LLVMIntEQ, build_default_device(builder),
                                     ir_int32(INITIAL_DEVICE), "");
  LLVMBuildCondBr(builder, stays, plain, with_kernels);
  LLVMInstructionEraseFromParent(jump);
  return_by_call(ir_at_end(with_kernels), original, copy);
}

void pass_host_copies(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  EACH_FUNCTION (function, module) {
    if (original_of(function)) hand_over(original_of(function), function);
    if (is_region(function)) stay_on_host(function);
  }
}
