// Gives a kernel a variant in which a whole warp stands for each thread, and its lanes share the
// `simd` loops. An inner `loop` is one of those too. Outside them all lanes do the same, and meet
// before each store, so that none can overwrite what another has yet to read.
//
//   row = thread;                                  row = thread / 32;
//   #pragma omp simd reduction(+: sum)       ->    for (c = lane; c < n; c += 32) sum += x[row][c];
//   for (c = 0; c < n; c++) sum += x[row][c];      sum = that of all lanes; meet;
//   y[row] += sum;                                 old = y[row]; meet; y[row] = old + sum;
//
// That always pays where a team has one thread. In a combined loop it does if the `simd` loops are
// long and walk along rows, since neighbouring threads are then far apart in memory.
#include "passes/analysis/origins.h"
#include "passes/lanes/lanes_bridge.h"
#include "passes/lower/environment.h"
#include "passes/pipeline.h"
#include "passes/variants/steps.h"

#define THREAD_NUMBER_CALL "llvm.nvvm.read.ptx.sreg.tid.x"

enum { SHORTEST_ROW = 2 * LANES };

typedef struct {
  LLVMValueRef function;
  bool is_serial, has_variables;
  Table *headers; // from each block of a `simd` loop to the first
  SimdLoops loops;
  Steps terms;
} Variant;

static uintptr_t loop_of(const Variant *variant, LLVMValueRef instruction) {
  return table_get(variant->headers, LLVMGetInstructionParent(instruction));
}

static bool is_declared_in(const Variant *variant, LLVMValueRef variable, uintptr_t loop) {
  EACH_USE (use, variable)
    if (ir_calls(LLVMGetUser(use), "llvm.lifetime.start"))
      return loop_of(variant, LLVMGetUser(use)) == loop;
  return false;
}

// Each lane has a stack of its own, and would write only a part of a variable from outside.
static bool writes_for_all_lanes(const Variant *variant, LLVMValueRef write) {
  LLVMValueRef address =
      LLVMIsAMemIntrinsic(write) ? LLVMGetOperand(write, 0) : ir_accessed_address(write);
  if (!address) return false;
  Origins origins = origins_of(ir_module_of(write), address);
  bool is_right = true;
  FOR_EACH (object, &origins.objects) {
    if (LLVMIsAAllocaInst(*object))
      is_right &= is_declared_in(variant, *object, loop_of(variant, write));
    else if (LLVMIsAInstruction(*object))
      is_right &= !variant->has_variables;
  }
  VECTOR_FREE(&origins.objects);
  return is_right;
}

static bool is_vendors_arithmetic(LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (LLVMTypeOf(LLVMGetOperand(call, i)) == ir_pointer_type()) return false;
  return ir_calls(call, "__nv_") || ir_calls(call, "__internal_trig");
}

// A serial kernel gets teams of one warp, whatever their size would have been.
static bool may_call(const Variant *variant, LLVMValueRef call) {
  if (ir_calls(call, BLOCK_SIZE_CALL)) return !variant->is_serial;
  if (ir_calls(call, "llvm.nvvm.read."))
    return ir_calls(call, THREAD_NUMBER_CALL) || ir_calls(call, TEAM_NUMBER_CALL) ||
           ir_calls(call, "llvm.nvvm.read.ptx.sreg.nctaid.x");
  return is_only_a_note(call) || is_vendors_arithmetic(call) ||
         (LLVMIsAIntrinsicInst(call) && !ir_may_write(call) &&
          !ir_enum_attribute(ir_callee(call), LLVMAttributeFunctionIndex, "convergent"));
}

static bool can_be_repeated(LLVMValueRef write) {
  return is_ordinary_access(write) || (LLVMIsAMemIntrinsic(write) && !LLVMIsAMemMoveInst(write));
}

static bool writes(LLVMValueRef instruction) {
  return ir_may_write(instruction) &&
         (!LLVMIsACallInst(instruction) || LLVMIsAMemIntrinsic(instruction));
}

static bool suits_lanes(Variant *variant) {
  EACH_INSTRUCTION (at, variant->function) variant->has_variables |= LLVMIsAAllocaInst(at) != NULL;
  EACH_INSTRUCTION (at, variant->function) {
    if (writes(at) &&
        !(loop_of(variant, at) ? writes_for_all_lanes(variant, at) : can_be_repeated(at)))
      return false;
    if (!writes(at) && LLVMIsACallInst(at) && !may_call(variant, at)) return false;
  }
  return true;
}

static bool add_term(Variant *variant, TermStepKind kind, LLVMValueRef value, uint64_t constant) {
  int operand = steps_add_value(&variant->terms, value);
  return operand != NO_STEP &&
         steps_add(&variant->terms, (TermStep){kind, .a = operand, .constant = constant}) !=
             NO_STEP;
}

static bool require_long_row(Variant *variant, const SimdLoop *loop) {
  if (loop->is_outermost || !loop->walks_in_rows) return false;
  LLVMBuilderRef builder = ir_before(ir_after_variables(variant->function));
  LLVMValueRef least = LLVMConstInt(LLVMTypeOf(loop->last), SHORTEST_ROW - 1, false);
  LLVMValueRef is_long = LLVMBuildICmp(builder, LLVMIntSGE, loop->last, least, "");
  bool is_stated = !LLVMIsNull(is_long) && add_term(variant, STEP_REQUIRE, is_long, 0);
  if (LLVMIsAInstruction(is_long)) LLVMInstructionEraseFromParent(is_long);
  return is_stated;
}

static bool require_distinct(Variant *variant) {
  DistinctParameters distinct = variant->loops.distinct;
  if (!distinct.accessed) return true;
  int accessed = steps_add_value(&variant->terms, ir_int64(distinct.accessed));
  int written = steps_add_value(&variant->terms, ir_int64(distinct.written));
  return steps_add(&variant->terms,
                   (TermStep){STEP_REQUIRE_DISTINCT, .a = accessed, .b = written}) != NO_STEP;
}

static bool state_terms(Variant *variant) {
  const SimdLoops *loops = &variant->loops;
  if (!require_distinct(variant)) return false;
  if (variant->is_serial)
    return add_term(variant, STEP_WARPS, ir_int32(0),
                    loops->loops->is_outermost ? WARPS_FOR_RUNS : WARPS_FOR_TEAMS);
  for (unsigned i = 0; i < loops->count; i++)
    if (!require_long_row(variant, &loops->loops[i])) return false;
  return !loops->has_other_loops && add_term(variant, STEP_WARPS, ir_int32(0), WARPS_FOR_THREADS);
}

static void count_in_warps(LLVMValueRef number) {
  LLVMValueRef warps =
      LLVMBuildUDiv(ir_before(LLVMGetNextInstruction(number)), number, ir_int32(LANES), "");
  LLVMReplaceAllUsesWith(number, warps);
  LLVMSetOperand(warps, 0, number);
}

static void widen(const Variant *variant) {
  ir_split_simd_loops(variant->function);
  EACH_INSTRUCTION (at, variant->function) {
    if (writes(at) && !loop_of(variant, at))
      ir_meet_lanes_before(at);
    else if (ir_calls(at, THREAD_NUMBER_CALL) && variant->is_serial)
      ir_replace(at, ir_int32(0));
    else if (ir_calls(at, THREAD_NUMBER_CALL) || ir_calls(at, BLOCK_SIZE_CALL))
      count_in_warps(at);
  }
  if (variant->is_serial) kernel_change_limit(variant->function, LANES);
  // None of these holds where lanes read what others have written.
  for (unsigned place = 0; place < LLVMCountParams(variant->function); place++)
    ir_remove_parameter_attribute(variant->function, place, "noalias");
  ir_remove_attribute(variant->function, "memory");
  ir_remove_attribute(variant->function, "nosync");
  ir_add_attribute(variant->function, "convergent");
  variant_set_terms(variant->function, &variant->terms);
}

static void try_variant(LLVMValueRef kernel) {
  Variant variant = {variant_add(kernel), kernel_mode(kernel) == SERIAL, .headers = table_new()};
  variant_simplify(variant.function);
  ir_run_function_passes(variant.function, "sroa,loop-simplify,lcssa");
  variant.loops = ir_find_simd_loops(variant.function, variant.headers);
  if (variant.loops.count && suits_lanes(&variant) && state_terms(&variant))
    widen(&variant);
  else
    LLVMDeleteFunction(variant.function);
  table_free(variant.headers);
  VECTOR_FREE(&variant.terms);
}

static bool has_simd_loop(LLVMValueRef kernel) {
  EACH_BLOCK (block, kernel)
    if (ir_has_simd_hint(LLVMGetBasicBlockTerminator(block))) return true;
  return false;
}

void pass_simd_lanes(LLVMModuleRef module) {
  EACH_FUNCTION (kernel, module) {
    Mode mode = kernel_mode(kernel);
    if ((mode == SERIAL || mode == SPMD) && !is_variant(kernel) && has_simd_loop(kernel) &&
        !ir_enum_attribute(kernel, LLVMAttributeFunctionIndex, "optnone"))
      try_variant(kernel);
  }
}
