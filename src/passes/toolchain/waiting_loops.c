// Makes a loop that waits for another thread read its variable each time.
//
// Inside an OpenMP region clang forgets that a captured variable is volatile, and leaves no trace
// of it. The optimizer then reads it once, or deletes the loop. Such a loop shows itself by an exit
// that only a write from outside could bring about. An access can always be made volatile, and
// where the variable was not, the cost is one load in a loop that would run once or for ever.
//
//   wait:                                    wait:
//     %set = load i32, ptr %flag        ->     %set = load volatile i32, ptr %flag
//     %done = icmp ne i32 %set, 0              %done = icmp ne i32 %set, 0
//     br i1 %done, label %end, label %wait     br i1 %done, label %end, label %wait
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <string.h>

// How many values the test of one exit may depend on. A counter depends on itself without end.
enum { LARGEST_TEST = 48 };

// The front end lays out a loop's blocks together, from its header to its branch back.
typedef struct {
  const Table *numbers; // of the function's blocks, in order
  LLVMBasicBlockRef header, latch;
} Loop;

typedef struct {
  const Loop *loop;
  unsigned size;
  Values reads; // its loads from memory that other threads can reach
} Test;

static bool contains(const Loop *loop, LLVMBasicBlockRef block) {
  uintptr_t number = table_get(loop->numbers, block);
  return table_get(loop->numbers, loop->header) <= number &&
         number <= table_get(loop->numbers, loop->latch);
}

// NULL after the loop's last instruction.
static LLVMValueRef next_in(const Loop *loop, LLVMValueRef instruction) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
  if (LLVMGetNextInstruction(instruction) || block == loop->latch)
    return LLVMGetNextInstruction(instruction);
  return LLVMGetFirstInstruction(LLVMGetNextBasicBlock(block));
}

static LLVMValueRef object_of(LLVMValueRef address) {
  while (LLVMIsAGetElementPtrInst(address) || LLVMIsAAddrSpaceCastInst(address))
    address = LLVMGetOperand(address, 0);
  return ir_without_casts(address);
}

// The variable through which the program reaches an address.
static LLVMValueRef variable_of(LLVMValueRef address) {
  LLVMValueRef object = object_of(address);
  return LLVMIsALoadInst(object) ? variable_of(LLVMGetOperand(object, 0)) : object;
}

static bool is_passed_to(LLVMValueRef call, LLVMValueRef variable) {
  if ((!LLVMIsACallInst(call) && !LLVMIsAInvokeInst(call)) || ir_calls(call, "llvm.lifetime."))
    return false;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    if (LLVMTypeOf(argument) == ir_pointer_type() && variable_of(argument) == variable) return true;
  }
  return false;
}

static bool is_steady(Test *test, LLVMValueRef value);

// The loop may keep a copy of what it has read in a local variable.
static bool load_is_steady(Test *test, LLVMValueRef load) {
  LLVMValueRef address = LLVMGetOperand(load, 0), variable = variable_of(address);
  bool is_shared = !LLVMIsAAllocaInst(object_of(address));
  if (!is_steady(test, address)) return false;
  for (LLVMValueRef at = LLVMGetFirstInstruction(test->loop->header); at;
       at = next_in(test->loop, at)) {
    if (is_passed_to(at, variable)) return false;
    if (!LLVMIsAStoreInst(at) || variable_of(LLVMGetOperand(at, 1)) != variable) continue;
    if (is_shared || !is_steady(test, LLVMGetOperand(at, 0))) return false;
  }
  if (is_shared) values_add(&test->reads, load);
  return true;
}

// Whether nothing in the loop makes the value differ from one iteration to the next.
static bool is_steady(Test *test, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value) || !contains(test->loop, LLVMGetInstructionParent(value)))
    return true;
  if (++test->size > LARGEST_TEST) return false;
  if (LLVMIsALoadInst(value)) return load_is_steady(test, value);
  if (!LLVMIsACastInst(value) && !LLVMIsABinaryOperator(value) && !LLVMIsACmpInst(value) &&
      !LLVMIsAGetElementPtrInst(value))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!is_steady(test, LLVMGetOperand(value, i))) return false;
  return true;
}

// The thread that ends the wait runs the same function, and its stores must not be dropped either.
static void make_volatile(LLVMValueRef load) {
  LLVMValueRef address = LLVMGetOperand(load, 0);
  EACH_INSTRUCTION (access, ir_function_of(load))
    if ((LLVMIsALoadInst(access) && LLVMGetOperand(access, 0) == address) ||
        (LLVMIsAStoreInst(access) && LLVMGetOperand(access, 1) == address))
      LLVMSetVolatile(access, true);
}

static LLVMValueRef condition_of(LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  return ir_is_branch(branch) ? LLVMGetCondition(branch) : NULL;
}

// Each side of && and || is a test of its own.
static void repair_test(const Loop *loop, LLVMValueRef condition) {
  if (LLVMIsAPHINode(condition) && LLVMGetInstructionParent(condition) != loop->header) {
    for (unsigned i = 0; i < LLVMCountIncoming(condition); i++) {
      LLVMValueRef side = LLVMGetIncomingValue(condition, i);
      if (LLVMIsConstant(side)) side = condition_of(LLVMGetIncomingBlock(condition, i));
      if (side && !LLVMIsAPHINode(side)) repair_test(loop, side);
    }
    return;
  }
  Test test = {loop};
  if (is_steady(&test, condition)) {
    FOR_EACH (read, &test.reads) make_volatile(*read);
  }
  VECTOR_FREE(&test.reads);
}

// A `break` is a block of its own.
static bool leads_out(const Loop *loop, LLVMBasicBlockRef block) {
  if (!contains(loop, block)) return true;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  return LLVMGetNumSuccessors(branch) == 1 && !contains(loop, LLVMGetSuccessor(branch, 0));
}

static void repair_loop(const Loop *loop) {
  for (LLVMBasicBlockRef block = loop->header; block && contains(loop, block);
       block = LLVMGetNextBasicBlock(block)) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (condition_of(block) && (leads_out(loop, LLVMGetSuccessor(branch, 0)) ||
                                leads_out(loop, LLVMGetSuccessor(branch, 1))))
      repair_test(loop, condition_of(block));
  }
}

// A `continue` branches back too, and only the last such branch closes the loop.
static void repair_function(LLVMValueRef function) {
  Table *numbers = table_new(), *latches = table_new();
  uintptr_t count = 0;
  EACH_BLOCK (block, function) {
    table_set(numbers, block, ++count);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
      if (table_get(numbers, LLVMGetSuccessor(branch, i)))
        table_set(latches, LLVMGetSuccessor(branch, i), (uintptr_t)block);
  }
  EACH_BLOCK (header, function)
    if (table_get(latches, header))
      repair_loop(&(Loop){numbers, header, (LLVMBasicBlockRef)table_get(latches, header)});
  table_free(numbers);
  table_free(latches);
}

// By the names that clang gives to the functions that it makes of regions.
static bool is_region(LLVMValueRef function) {
  const char *name = ir_name(function);
  return text_starts_with(name, "__omp_offloading_") || strstr(name, "omp_outlined");
}

void pass_waiting_loops(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (is_region(function)) repair_function(function);
}
