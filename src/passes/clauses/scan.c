#include "passes/clauses/scan.h"

#include "passes/clauses/tracing.h"
#include "symbols/demangle.h"

#include <string.h>

static bool is_loop_counter(LLVMValueRef value) {
  return has_opcode(value, LLVMPHI) && LLVMCountIncoming(value) == 2;
}

static LLVMValueRef branch_on(LLVMValueRef counter) {
  EACH_USE (use, counter) {
    LLVMValueRef branch = LLVMIsAICmpInst(LLVMGetUser(use)) ? only_user(LLVMGetUser(use)) : NULL;
    if (ir_is_branch(branch)) return branch;
  }
  return NULL;
}

static LLVMValueRef call_before(LLVMValueRef at, const char *prefix, const char *other_prefix) {
  while (at && !ir_calls(at, prefix) && !ir_calls(at, other_prefix)) at = previous_in_function(at);
  return at;
}

// The first test that jumps over the input phase's loop, straight to its barrier.
static LLVMValueRef precondition_of(LLVMValueRef barrier) {
  LLVMBasicBlockRef end = LLVMGetInstructionParent(barrier);
  LLVMValueRef first = call_before(barrier, "__kmpc_for_static_init", "__kmpc_dispatch_init");
  if (!first) return NULL;
  EACH_USE (use, LLVMBasicBlockAsValue(end)) {
    LLVMValueRef branch = LLVMGetUser(use);
    if (ir_is_branch(branch) && LLVMGetSuccessor(branch, 1) == end && comes_before(branch, first))
      first = branch;
  }
  return ir_is_branch(first) ? LLVMGetCondition(first) : NULL;
}

// The program's own loops keep their counters in variables, so none of them looks like this.
static bool find_rounds(Scan *scan) {
  LLVMValueRef ceiling = only_user(scan->logarithm), rounds = only_user(ceiling);
  if (!has_opcode(rounds, LLVMFPToUI) || !ir_calls(ceiling, "llvm.ceil.")) return false;
  scan->round_latch = branch_on(rounds);
  if (!scan->round_latch) return false;
  LLVMBasicBlockRef round = LLVMGetSuccessor(scan->round_latch, 0);
  scan->distance = LLVMGetNextInstruction(LLVMGetFirstInstruction(round));
  scan->round_entry = LLVMGetBasicBlockTerminator(round);
  if (!is_loop_counter(scan->distance) || !ir_is_branch(scan->round_entry)) return false;
  scan->index = LLVMGetFirstInstruction(LLVMGetSuccessor(scan->round_entry, 0));
  if (!is_loop_counter(scan->index)) return false;
  scan->element_latch = branch_on(LLVMGetIncomingValue(scan->index, 1));
  return scan->element_latch;
}

bool scan_find(LLVMValueRef logarithm, Scan *scan) {
  *scan = (Scan){.logarithm = logarithm};
  if (!find_rounds(scan)) return false;
  LLVMValueRef barrier = call_before(logarithm, "__kmpc_barrier", "__kmpc_cancel_barrier");
  if (!barrier) return false;
  scan->ident = LLVMGetOperand(barrier, 0);
  scan->precondition = precondition_of(barrier);
  return true;
}

static bool is_indexing(LLVMValueRef instruction) {
  return LLVMIsAGetElementPtrInst(instruction) && LLVMGetNumOperands(instruction) == 2;
}

// A section of variable length takes that many elements for each iteration.
static bool has_variable_length(LLVMValueRef element) {
  return has_opcode(LLVMGetOperand(element, 1), LLVMMul);
}

LLVMValueRef scan_iteration_of(LLVMValueRef element) {
  LLVMValueRef index = LLVMGetOperand(element, 1);
  return has_variable_length(element) ? LLVMGetOperand(index, 0) : index;
}

Values scan_combined_elements(const Scan *scan) {
  Values elements = {0};
  for (LLVMValueRef at = scan->index; at && at != scan->element_latch; at = next_in_function(at))
    if (is_indexing(at) && scan_iteration_of(at) == scan->index) values_add(&elements, at);
  return elements;
}

// Constructors and destructors run in loops that end at the buffer's end.
static void add_elements(ScanBuffer *buffer, LLVMValueRef function, LLVMValueRef capacity) {
  EACH_INSTRUCTION (at, function) {
    if (!is_indexing(at) || source_of(LLVMGetOperand(at, 0)) != buffer->allocation) continue;
    if (LLVMGetGEPSourceElementType(at) == buffer->type && LLVMGetOperand(at, 1) != capacity) {
      values_add(&buffer->elements, at);
      buffer->total = at;
    } else {
      buffer->is_constructed = true;
      buffer->is_destroyed |= buffer->total && ir_function_of(buffer->total) == function;
    }
  }
}

// Where `instruction` copies a value to, or NULL.
static LLVMValueRef destination_of(LLVMValueRef instruction) {
  if (LLVMIsAStoreInst(instruction)) return LLVMGetOperand(instruction, 1);
  if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction)) return NULL;
  bool is_copy = ir_calls(instruction, "llvm.memcpy.") ||
                 strstr(demangle(ir_name(LLVMGetCalledValue(instruction))).chars, "operator=");
  return is_copy ? LLVMGetOperand(instruction, 0) : NULL;
}

// A complex number is stored in two parts, and an array of objects is assigned in a loop.
static void find_original(ScanBuffer *buffer) {
  LLVMValueRef copy = buffer->total;
  while (copy && !destination_of(copy)) copy = next_in_function(copy);
  if (!copy) return;
  buffer->original = destination_of(copy);
  if (LLVMIsAStoreInst(copy) && LLVMGetTypeKind(buffer->type) == LLVMStructTypeKind &&
      LLVMIsAStoreInst(LLVMGetNextInstruction(copy)))
    copy = LLVMGetNextInstruction(copy);
  if (LLVMIsAPHINode(buffer->original) && LLVMIsAPHINode(LLVMGetOperand(copy, 1))) {
    copy = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(buffer->original, 1));
    buffer->original = LLVMGetIncomingValue(buffer->original, 0);
  }
  buffer->after_total = next_in_function(copy);
}

bool scan_find_buffer(LLVMValueRef element, ScanBuffer *buffer) {
  *buffer = (ScanBuffer){.allocation = source_of(LLVMGetOperand(element, 0)),
                         .type = LLVMGetGEPSourceElementType(element)};
  if (!LLVMIsAAllocaInst(buffer->allocation)) return false;
  LLVMValueRef capacity = LLVMGetOperand(buffer->allocation, 0);
  if (has_variable_length(element) && !has_opcode(capacity, LLVMMul)) return false;
  buffer->count = has_variable_length(element) ? LLVMGetOperand(capacity, 0) : capacity;
  buffer->length = has_variable_length(element) ? LLVMGetOperand(capacity, 1) : ir_int64(1);
  LLVMValueRef owner = ir_function_of(buffer->allocation);
  if (owner != ir_function_of(element)) add_elements(buffer, ir_function_of(element), capacity);
  add_elements(buffer, owner, capacity);
  if (buffer->total && ir_function_of(buffer->total) == owner) find_original(buffer);
  return buffer->original;
}
