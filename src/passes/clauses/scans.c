// Repairs a worksharing loop with `reduction(inscan)`: see scan.h for what clang writes. That
// leaves the variable's first value out, fails for fewer than two iterations, overflows the stack
// for many, and gives each thread of a separate `for` a buffer of its own, of which it fills only
// its share.
//
// Here the team has one buffer, on the heap, and the first value is its element -1:
//
//   buffer[-1] = original;
//   ...the input phase...
//   if (is primary) for (i = 0; i < count; i++) buffer[i] op= buffer[i - 1];
//   ...the scan phase, in which an exclusive scan's iteration 0 is no exception...
//   if (is primary) original = buffer[count - 1];
#include "passes/clauses/scan.h"
#include "passes/clauses/team.h"
#include "passes/clauses/tracing.h"
#include "passes/pipeline.h"

enum { USUAL_ALIGNMENT = 16 };

typedef struct {
  LLVMValueRef is_owned; // whether this thread has memory of its own
  bool is_on_heap;
  LLVMValueRef start, size;
  LLVMValueRef first; // element 0
} Memory;

static LLVMValueRef truth(bool value) { return LLVMConstInt(ir_int_type(1), value, false); }

static bool is_for_gpu(LLVMValueRef instruction) {
  return ir_is_for_amd(ir_module_of(instruction)) || ir_is_for_nvidia(ir_module_of(instruction));
}

// Unless it is a combined `parallel for`, all threads run the code that makes and reads the buffer.
static bool is_separate(const Scan *scan, const ScanBuffer *buffer) {
  return ir_function_of(buffer->allocation) == ir_function_of(scan->logarithm);
}

// clang counts the iterations as if the bounds were in order. The count is negative if they are
// not, or else any number if it was computed without a sign. `precondition` may be NULL.
static LLVMValueRef true_count(LLVMValueRef place, LLVMValueRef count, LLVMValueRef precondition) {
  bool is_narrow = LLVMIsAConstant(count) || LLVMIsAZExtInst(count);
  LLVMBuilderRef builder = ir_before(place);
  LLVMValueRef is_right =
      LLVMBuildICmp(builder, LLVMIntULE, count, ir_int64(is_narrow ? INT32_MAX : INT64_MAX), "");
  if (precondition) is_right = LLVMBuildAnd(builder, is_right, precondition, "");
  return LLVMBuildSelect(builder, is_right, count, ir_int64(0), "");
}

static LLVMValueRef allocated_count(const Scan *scan, const ScanBuffer *buffer) {
  LLVMValueRef place = buffer->allocation;
  LLVMValueRef count = true_count(
      place, buffer->count, scan->precondition ? compute_earlier(scan->precondition, place) : NULL);
  if (LLVMIsAConstant(buffer->count)) return count;
  for (LLVMValueRef at = next_in_function(place); at; at = next_in_function(at))
    for (int i = 0; i < LLVMGetNumOperands(at); i++)
      if (LLVMGetOperand(at, i) == buffer->count) LLVMSetOperand(at, i, count);
  return count;
}

static LLVMValueRef element_size(LLVMBuilderRef builder, const ScanBuffer *buffer) {
  uint64_t size = ir_size_of(ir_module_of(buffer->allocation), buffer->type);
  return LLVMBuildMul(builder, buffer->length, ir_int64(size), "");
}

static LLVMValueRef round_up(LLVMBuilderRef builder, LLVMValueRef size, uint64_t alignment) {
  return LLVMBuildAnd(builder, LLVMBuildAdd(builder, size, ir_int64(alignment - 1), ""),
                      ir_int64(-alignment), "");
}

static LLVMValueRef take_from_stack(LLVMValueRef place, LLVMValueRef size, unsigned alignment) {
  LLVMBuilderRef builder = ir_before(place);
  LLVMValueRef bytes = LLVMBuildArrayAlloca(builder, ir_int_type(8), size, "");
  LLVMSetAlignment(bytes, alignment);
  return LLVMBuildPointerCast(builder, bytes, ir_pointer_type(), "");
}

static LLVMValueRef take_from_heap(LLVMValueRef place, const Memory *memory, unsigned alignment) {
  LLVMValueRef start = ir_add_variable(ir_function_of(place), ir_pointer_type());
  LLVMBuilderRef builder = ir_before(place);
  LLVMBuildStore(builder, LLVMConstNull(ir_pointer_type()), start);
  LLVMValueRef call = is_for_gpu(place) ? ir_call(builder, ir_pointer_type(), "__ferry_heap_borrow",
                                                  ARGUMENTS(memory->size))
                                        : ir_call(builder, ir_pointer_type(), "aligned_alloc",
                                                  ARGUMENTS(ir_int64(alignment), memory->size));
  if (memory->is_owned == truth(true)) return call;
  LLVMBuildStore(builder, call, start);
  run_only_if(memory->is_owned, call, place);
  return LLVMBuildLoad2(ir_before(place), ir_pointer_type(), start, "");
}

static void return_to_heap(LLVMValueRef place, const Memory *memory) {
  const char *name = is_for_gpu(place) ? "__ferry_heap_return" : "free";
  LLVMValueRef call = ir_call(ir_before(place), ir_void_type(), name, ARGUMENTS(memory->start));
  if (memory->is_owned != truth(true)) run_only_if(memory->is_owned, call, place);
}

// Each thread runs the constructors and destructors that there are, and so needs room for them.
// The destructors run at the end of the scope, as long as which only the stack lasts. A GPU's heap
// has only the usual alignment.
static Memory allocate(const ScanBuffer *buffer, LLVMValueRef count, LLVMValueRef is_primary) {
  LLVMValueRef place = buffer->allocation;
  unsigned alignment = MAX(LLVMGetAlignment(place), USUAL_ALIGNMENT);
  LLVMBuilderRef builder = ir_before(place);
  LLVMValueRef each = element_size(builder, buffer), margin = round_up(builder, each, alignment);
  LLVMValueRef rest = round_up(builder, LLVMBuildMul(builder, count, each, ""), alignment);
  Memory memory = {.is_owned = buffer->is_constructed ? truth(true) : is_primary,
                   .size = LLVMBuildAdd(builder, margin, rest, "")};
  bool needs_stack = buffer->is_destroyed || (is_for_gpu(place) && alignment > USUAL_ALIGNMENT);
  memory.is_on_heap = !needs_stack;
  memory.start = needs_stack ? take_from_stack(place, memory.size, alignment)
                             : take_from_heap(place, &memory, alignment);
  memory.first = LLVMBuildGEP2(ir_before(place), ir_int_type(8), memory.start, &margin, 1, "");
  return memory;
}

// The element is only read, while the original stays as it is, so an object's bytes can stand for
// it.
static void copy_first_value(const ScanBuffer *buffer, LLVMValueRef first, LLVMValueRef original,
                             LLVMValueRef is_primary) {
  LLVMBuilderRef builder = ir_before(buffer->allocation);
  LLVMValueRef size = element_size(builder, buffer), back = LLVMBuildNeg(builder, size, "");
  LLVMValueRef element = LLVMBuildGEP2(builder, ir_int_type(8), first, &back, 1, "");
  LLVMValueRef copy = LLVMBuildMemCpy(builder, element, 1, original, 1, size);
  if (is_primary != truth(true)) run_only_if(is_primary, copy, buffer->allocation);
}

// An exclusive scan skips `iteration - 1` for iteration 0.
static void allow_element_before_first(LLVMValueRef element) {
  ir_drop_wrap_flags(element);
  if (has_opcode(LLVMGetOperand(element, 1), LLVMMul))
    LLVMSetNUW(LLVMGetOperand(element, 1), false);
  LLVMValueRef previous = scan_iteration_of(element);
  if (!has_opcode(previous, LLVMSub)) return;
  LLVMSetNUW(previous, false);
  LLVMValueRef skip = only_user(LLVMBasicBlockAsValue(LLVMGetInstructionParent(previous)));
  if (!ir_is_branch(skip)) return;
  LLVMValueRef test = LLVMGetCondition(skip);
  if (LLVMIsAICmpInst(test) && LLVMGetOperand(test, 0) == LLVMGetOperand(previous, 0))
    LLVMSetCondition(skip, truth(false));
}

static void pick_total(const ScanBuffer *buffer, LLVMValueRef count) {
  LLVMBuilderRef builder = ir_before(buffer->total);
  LLVMValueRef last = LLVMBuildSub(builder, count, ir_int64(1), "");
  LLVMSetOperand(buffer->total, 1, LLVMBuildMul(builder, last, buffer->length, ""));
}

static void share(const Scan *scan, const ScanBuffer *buffer, LLVMValueRef first,
                  LLVMValueRef is_primary) {
  LLVMValueRef shared = team_broadcast(buffer->allocation, scan->ident, first, is_primary);
  FOR_EACH (element, &buffer->elements) LLVMSetOperand(*element, 0, shared);
  if (buffer->is_constructed) {
    LLVMValueRef start = buffer->allocation;
    while (!ir_calls(start, "__kmpc_for_static_init") && !ir_calls(start, "__kmpc_dispatch_init") &&
           start != scan->logarithm)
      start = next_in_function(start);
    team_barrier(start, scan->ident);
  }
  team_barrier(buffer->total, scan->ident);
  run_only_if(is_primary, buffer->total, buffer->after_total);
}

static _Noreturn void refuse(const Scan *scan, const char *trouble) {
  Error *error = error_new(ERROR_INVALID, "clang's code for this scan is wrong, and %s", trouble);
  ir_die_at(scan->logarithm,
            error_advise(error, "Name a variable in the reduction clause, or a section whose "
                                "bounds are variables or constants."));
}

static void repair_buffer(const Scan *scan, const ScanBuffer *buffer) {
  LLVMValueRef original = compute_earlier(buffer->original, buffer->allocation);
  if (!original) refuse(scan, "its variable's address is not known before the loop");
  LLVMValueRef is_primary =
      is_separate(scan, buffer) ? team_is_primary(buffer->allocation, scan->ident) : truth(true);
  LLVMValueRef count = allocated_count(scan, buffer);
  pick_total(buffer, count);
  FOR_EACH (element, &buffer->elements) allow_element_before_first(*element);
  Memory memory = allocate(buffer, count, is_primary);
  if (is_separate(scan, buffer)) share(scan, buffer, memory.first, is_primary);
  copy_first_value(buffer, memory.first, original, is_primary);
  if (memory.is_on_heap) return_to_heap(buffer->after_total, &memory);
  (void)ir_replace_alloca(buffer->allocation, memory.first); // clang uses only its generic address
}

static void remove_logarithm(LLVMValueRef logarithm) {
  LLVMValueRef ceiling = only_user(logarithm), rounds = only_user(ceiling);
  ir_replace(rounds, LLVMConstNull(LLVMTypeOf(rounds)));
  LLVMInstructionEraseFromParent(ceiling);
  LLVMInstructionEraseFromParent(logarithm);
}

// One thread runs the rounds, so a single one, upwards, is also the least work.
static void combine_in_one_round(const Scan *scan, bool is_run_by_all) {
  LLVMValueRef last = LLVMGetIncomingValue(scan->index, 0);
  LLVMValueRef start = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(scan->logarithm));
  LLVMValueRef count =
      LLVMIsAConstant(last) ? LLVMConstAdd(last, ir_int64(1)) : LLVMGetOperand(last, 0);
  count = true_count(start, count, scan->precondition);
  LLVMSetCondition(scan->round_entry, LLVMBuildIsNotNull(ir_before(start), count, ""));
  LLVMBuilderRef builder = ir_before(scan->element_latch);
  LLVMValueRef next = LLVMBuildAdd(builder, scan->index, ir_int64(1), "");
  LLVMSetCondition(scan->element_latch, LLVMBuildICmp(builder, LLVMIntULT, next, count, ""));
  LLVMSetOperand(scan->index, 0, ir_int64(0));
  LLVMSetOperand(scan->index, 1, next);
  ir_replace(scan->distance, ir_int64(1));
  LLVMSetCondition(scan->round_latch, truth(false));
  remove_logarithm(scan->logarithm);
  if (!is_run_by_all) return;
  LLVMValueRef end = LLVMGetFirstInstruction(LLVMGetSuccessor(scan->round_latch, 1));
  run_only_if(team_is_primary(start, scan->ident), start, end);
  team_barrier(end, scan->ident);
}

// LLVM 19 cannot save the stack pointer for NVIDIA, and without the buffers it need not.
static void drop_needless_stack_saves(LLVMValueRef function) {
  EACH_INSTRUCTION (at, function)
    if (LLVMIsAAllocaInst(at) && !ir_is_fixed_variable(at)) return;
  EACH_INSTRUCTION (at, function)
    if (ir_calls(at, "llvm.stacksave") || ir_calls(at, "llvm.stackrestore"))
      ir_replace(at, LLVMGetFirstUse(at) ? LLVMConstNull(LLVMTypeOf(at)) : NULL);
}

// A scan whose buffers are not found is another compiler's.
static void repair(const Scan *scan) {
  Values elements = scan_combined_elements(scan);
  LLVMValueRef owner = NULL, function = ir_function_of(scan->logarithm);
  FOR_EACH (element, &elements) {
    ScanBuffer buffer;
    if (scan_find_buffer(*element, &buffer)) {
      owner = ir_function_of(buffer.allocation);
      repair_buffer(scan, &buffer);
    } else if (LLVMIsAAllocaInst(buffer.allocation) || owner) {
      refuse(scan, "has a form that Ferry cannot repair");
    }
    VECTOR_FREE(&buffer.elements);
  }
  VECTOR_FREE(&elements);
  if (!owner) return;
  combine_in_one_round(scan, owner == function);
  drop_needless_stack_saves(owner);
}

void pass_scans(LLVMModuleRef module) {
  Values logarithms = ir_calls_of(module, "llvm.log2.f64");
  FOR_EACH (logarithm, &logarithms) {
    Scan scan;
    if (scan_find(*logarithm, &scan)) repair(&scan);
  }
  VECTOR_FREE(&logarithms);
}
