// Gives each parallel region the form of regions.h, in which each capture is an argument of its own
// and there is no limit to their number.
//
//   store ptr %sum, ptr %captures
//   call @__kmpc_parallel_60(_, _, i32 1, i32 -1, _, ptr @body, ptr @wrapper, ptr %captures, 1, 0)
//
//   ->   %0 = load ptr, ptr %captures
//        call @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @body, ptr %0)
#include "passes/normalize/regions.h"

#include "passes/normalize/static_loops.h"
#include "passes/pipeline.h"
#include "wire/lowering.h"

// The compiler's arguments. Only clang 22 has the last.
enum { IF = 2, THREADS = 3, BODY = 5, CAPTURES = 7, IS_STRICT = 9 };

LLVMValueRef region_build(LLVMBuilderRef builder, uint32_t flags, LLVMValueRef body,
                          const Values *captures) {
  LLVMModuleRef module = LLVMGetGlobalParent(body);
  LLVMValueRef function = LLVMGetNamedFunction(module, REGION_FUNCTION);
  if (!function) {
    function = LLVMAddFunction(module, REGION_FUNCTION,
                               LLVMFunctionType(ir_void_type(), NULL, 0, /*variadic*/ true));
    ir_add_attribute(function, "convergent");
    ir_add_attribute(function, "nounwind");
  }
  Values arguments = {0};
  values_add(&arguments, ir_int32(flags));
  values_add(&arguments, ir_int32(true));
  values_add(&arguments, ir_int32(UINT32_MAX));
  values_add(&arguments, body);
  FOR_EACH (capture, captures) values_add(&arguments, *capture);
  LLVMValueRef region = ir_call_function(builder, function, arguments.items, arguments.count);
  VECTOR_FREE(&arguments);
  return region;
}

// The array holds a pointer for each, into which a value has been cast.
static LLVMValueRef load_capture(LLVMBuilderRef builder, LLVMValueRef array, unsigned place,
                                 LLVMTypeRef type) {
  LLVMValueRef slot =
      LLVMBuildInBoundsGEP2(builder, ir_pointer_type(), array, ARGUMENTS(ir_int64(place)), "");
  return LLVMBuildPointerCast(builder, LLVMBuildLoad2(builder, ir_pointer_type(), slot, ""), type,
                              "");
}

static uint32_t flags_of(LLVMValueRef call) {
  bool is_strict =
      LLVMGetNumArgOperands(call) > IS_STRICT && !LLVMIsNull(LLVMGetOperand(call, IS_STRICT));
  bool is_chunk = distributes_to_regions(ir_function_of(call));
  return (is_strict ? REGION_IS_STRICT : 0) | (is_chunk ? REGION_IS_CHUNK : 0);
}

static void normalize(LLVMValueRef call) {
  LLVMValueRef body = ir_without_casts(LLVMGetOperand(call, BODY));
  LLVMBuilderRef builder = ir_before(call);
  Values captures = {0};
  for (unsigned place = BODY_FIRST_CAPTURE; place < LLVMCountParams(body); place++)
    values_add(&captures,
               load_capture(builder, LLVMGetOperand(call, CAPTURES), place - BODY_FIRST_CAPTURE,
                            LLVMTypeOf(LLVMGetParam(body, place))));
  LLVMValueRef region = region_build(builder, flags_of(call), body, &captures);
  LLVMSetOperand(region, REGION_IF, LLVMGetOperand(call, IF));
  LLVMSetOperand(region, REGION_THREADS, LLVMGetOperand(call, THREADS));
  LLVMInstructionEraseFromParent(call);
  VECTOR_FREE(&captures);
}

void pass_regions(LLVMModuleRef module) {
  static const char *const names[] = {"__kmpc_parallel_51", "__kmpc_parallel_60"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    Values calls = ir_calls_of(module, names[i]);
    FOR_EACH (call, &calls) normalize(*call);
    VECTOR_FREE(&calls);
  }
  // The wrappers, through which LLVM's workers would run the regions.
  Values fetches = ir_calls_of(module, "__kmpc_get_shared_variables");
  FOR_EACH (fetch, &fetches) {
    if (!LLVMGetFirstUse(ir_function_of(*fetch))) LLVMDeleteFunction(ir_function_of(*fetch));
  }
  VECTOR_FREE(&fetches);
}
