// Repairs worksharing loops with a scan: see scan_parts.h. clang leaves the variable's original
// value out, reads before the buffer if the loop is empty, and takes 2^32 rounds for a single
// iteration. So each buffer gets the original value as a new first element.
//
//   T buffer[n]; ... buffer[i] ...   ->   T buffer[n + 1]; buffer[0] = x; ... buffer[i + 1] ...
//
// In a `for` construct that is not combined with `parallel`, each thread has a buffer of its own,
// with gaps for the others' iterations. There, thread 0 gets all the iterations: a scan allows no
// schedule.
#include "passes/cpu/scan_parts.h"
#include "passes/pipeline.h"

enum { IS_LAST_ARGUMENT = 3, LOWER_ARGUMENT, UPPER_ARGUMENT, STRIDE_ARGUMENT, STEP_ARGUMENT };

typedef VECTOR(FinalCopy) FinalCopies;

static LLVMValueRef plus(LLVMBuilderRef builder, LLVMValueRef value, int64_t addend) {
  return LLVMBuildAdd(builder, value, LLVMConstInt(LLVMTypeOf(value), (uint64_t)addend, true), "");
}

static bool is_difference(LLVMValueRef value) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMSub;
}

// One for each variable of the scan.
static bool find_copies(const PrefixLoop *loop, FinalCopies *copies) {
  EACH_USE (use, loop->index) {
    if (is_difference(LLVMGetUser(use))) continue;
    FinalCopy copy;
    LLVMValueRef buffer = scan_buffer_of(LLVMGetUser(use));
    if (!buffer || !scan_find_final_copy(buffer, &copy)) return false;
    ir_require(VECTOR_PUSH(copies, copy));
  }
  return copies->count;
}

// `if (i != 0) x = buffer[i - 1]` of an exclusive scan has no test any more.
static void copy_in_first_iteration_too(LLVMValueRef difference) {
  LLVMValueRef block = LLVMBasicBlockAsValue(LLVMGetInstructionParent(difference));
  EACH_USE (use, LLVMGetOperand(difference, 0)) {
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetUser(use));
    LLVMValueRef branch = test ? LLVMIsABranchInst(LLVMGetNextInstruction(test)) : NULL;
    if (branch && LLVMBasicBlockAsValue(LLVMGetSuccessor(branch, 1)) == block)
      LLVMSetCondition(branch, LLVMConstNull(LLVMTypeOf(test)));
  }
}

static void shift_element(const PrefixLoop *loop, LLVMValueRef element) {
  LLVMValueRef index = LLVMGetOperand(element, 1);
  LLVMValueRef minuend = is_difference(index) ? LLVMGetOperand(index, 0) : NULL;
  if (index == loop->index || minuend == loop->index) return;
  if (minuend) copy_in_first_iteration_too(index);
  LLVMSetOperand(element, 1, minuend ? minuend : plus(ir_before(element), index, 1));
}

static void shift_elements_in(LLVMValueRef function, const PrefixLoop *loop, LLVMValueRef buffer) {
  EACH_INSTRUCTION (element, function)
    if (scan_buffer_of(element) == buffer) shift_element(loop, element);
}

// Whether it comes after the last call before the final copy, and so after the loops.
static bool is_part_of(LLVMValueRef value, const FinalCopy *copy) {
  LLVMValueRef earlier = LLVMGetPreviousInstruction(copy->last_write);
  while (earlier && earlier != value && !LLVMIsACallInst(earlier))
    earlier = LLVMGetPreviousInstruction(earlier);
  return earlier == value && !LLVMIsACallInst(value);
}

static LLVMValueRef compute_before(LLVMValueRef place, LLVMValueRef value, const FinalCopy *copy) {
  if (!is_part_of(value, copy) || LLVMIsAAllocaInst(value)) return value;
  LLVMValueRef clone = LLVMInstructionClone(value);
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(clone); i++)
    LLVMSetOperand(clone, i, compute_before(place, LLVMGetOperand(clone, i), copy));
  LLVMInsertIntoBuilder(ir_before(place), clone);
  return clone;
}

static void prepend_original(const PrefixLoop *loop, const FinalCopy *copy) {
  LLVMValueRef buffer = copy->buffer, owner = ir_function_of(buffer);
  shift_elements_in(owner, loop, buffer);
  if (ir_function_of(loop->index) != owner)
    shift_elements_in(ir_function_of(loop->index), loop, buffer);
  LLVMSetOperand(buffer, 0, plus(ir_before(buffer), LLVMGetOperand(buffer, 0), 1));
  LLVMValueRef place = LLVMGetNextInstruction(buffer);
  LLVMValueRef original = compute_before(place, copy->original, copy);
  uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(owner)),
                                    LLVMGetAllocatedType(buffer));
  LLVMBuildMemCpy(ir_before(place), buffer, 1, original, 1, ir_int64(size));
}

static LLVMValueRef is_first_thread(LLVMBuilderRef builder) {
  return LLVMBuildIsNull(
      builder, ir_call(builder, LLVMTypeOf(ir_int32(0)), "omp_get_thread_num", NULL, 0), "");
}

static void give_all_to_first_thread(LLVMValueRef start) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(start, STEP_ARGUMENT));
  LLVMValueRef lower = LLVMGetOperand(start, LOWER_ARGUMENT);
  LLVMValueRef upper = LLVMGetOperand(start, UPPER_ARGUMENT);
  LLVMValueRef last = LLVMBuildLoad2(ir_before(start), type, upper, "");
  LLVMBuilderRef builder = ir_before(LLVMGetNextInstruction(start));
  LLVMValueRef is_first = is_first_thread(builder), count = plus(builder, last, 1);
  LLVMBuildStore(builder, LLVMBuildSelect(builder, is_first, LLVMConstNull(type), count, ""),
                 lower);
  LLVMBuildStore(builder, last, upper);
  LLVMBuildStore(builder, count, LLVMGetOperand(start, STRIDE_ARGUMENT));
  LLVMBuildStore(builder, LLVMBuildZExt(builder, is_first, LLVMTypeOf(ir_int32(0)), ""),
                 LLVMGetOperand(start, IS_LAST_ARGUMENT));
}

// clang lays blocks out in the order in which it writes them.
static void give_loops_to_first_thread(const FinalCopy *copy) {
  bool is_inside = false;
  EACH_INSTRUCTION (instruction, ir_function_of(copy->buffer)) {
    is_inside = instruction == copy->buffer || (is_inside && instruction != copy->element);
    if (is_inside && ir_calls(instruction, "__kmpc_for_static_init"))
      give_all_to_first_thread(instruction);
  }
}

static void copy_in_first_thread(const FinalCopy *copy) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(copy->element);
  LLVMBasicBlockRef copying = ir_split_before(copy->element);
  LLVMBasicBlockRef after = ir_split_before(LLVMGetNextInstruction(copy->last_write));
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
  LLVMBuilderRef builder = ir_before(jump);
  LLVMBuildCondBr(builder, is_first_thread(builder), copying, after);
  LLVMInstructionEraseFromParent(jump);
}

// Compares distances with the count itself, which is right for 0 and 1 too.
static void set_count(const PrefixLoop *loop, bool has_original, bool is_for_first_thread) {
  LLVMBuilderRef builder = ir_before(loop->entry_branch);
  LLVMValueRef count = plus(builder, loop->count, has_original);
  if (is_for_first_thread)
    count = LLVMBuildSelect(builder, is_first_thread(builder), count,
                            LLVMConstNull(LLVMTypeOf(count)), "");
  LLVMSetOperand(loop->index, 0, plus(builder, count, -1));
  LLVMSetCondition(loop->entry_branch,
                   LLVMBuildICmp(builder, LLVMIntULT, loop->distance, count, ""));
  LLVMValueRef next_distance = LLVMGetIncomingValue(loop->distance, 1);
  LLVMSetCondition(loop->repeat_branch, LLVMBuildICmp(ir_before(loop->repeat_branch), LLVMIntULT,
                                                      next_distance, count, ""));
}

static bool grows_stack(LLVMValueRef function) {
  EACH_INSTRUCTION (variable, function)
    if (LLVMIsAAllocaInst(variable) && (!LLVMIsAConstantInt(LLVMGetOperand(variable, 0)) ||
                                        LLVMGetPreviousBasicBlock(variable_block)))
      return true;
  return false;
}

// clang 19 cannot grow a GPU's stack, or even save its pointer.
static void allocate_on_entry_if_fixed(LLVMValueRef buffer) {
  LLVMValueRef function = ir_function_of(buffer);
  if (!LLVMIsAConstantInt(LLVMGetOperand(buffer, 0))) return;
  ir_move_before(buffer, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  if (grows_stack(function)) return;
  EACH_INSTRUCTION (call, function) {
    if (ir_calls(call, "llvm.stacksave"))
      ir_replace(call, LLVMConstNull(LLVMTypeOf(call)));
    else if (ir_calls(call, "llvm.stackrestore"))
      LLVMInstructionEraseFromParent(call);
  }
}

// With what was computed from it, so that a scan needs no math library.
static void erase_unused(LLVMValueRef instruction) {
  EACH_USE (use, instruction) erase_unused(LLVMGetUser(use));
  LLVMInstructionEraseFromParent(instruction);
}

static void repair(const PrefixLoop *loop) {
  FinalCopies copies = {0};
  bool is_plain = find_copies(loop, &copies);
  bool is_uncombined =
      is_plain && ir_function_of(copies.items[0].buffer) == ir_function_of(loop->index);
  if (is_uncombined) give_loops_to_first_thread(&copies.items[0]);
  if (is_plain)
    FOR_EACH (copy, &copies) prepend_original(loop, copy);
  if (is_uncombined)
    FOR_EACH (copy, &copies) copy_in_first_thread(copy);
  set_count(loop, is_plain, is_uncombined);
  FOR_EACH (copy, &copies) allocate_on_entry_if_fixed(copy->buffer);
  VECTOR_FREE(&copies);
}

void pass_scans(LLVMModuleRef module) {
  Values logarithms = ir_calls_of(module, "llvm.log2.f64");
  PrefixLoop loop;
  FOR_EACH (logarithm, &logarithms) {
    if (!scan_find_prefix_loop(*logarithm, &loop)) continue;
    repair(&loop);
    erase_unused(*logarithm);
  }
  VECTOR_FREE(&logarithms);
}
