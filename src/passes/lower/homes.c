#include "passes/lower/homes.h"

#include "passes/lower/kernel.h"

enum { RUNTIME_ALIGNMENT = 16, LARGEST_ON_SHARED_STACK = 1024, ROOM_FOR_ARRAYS = 4 * KIB };

static void drop_lifetimes(LLVMValueRef address) {
  EACH_USE (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (ir_calls(user, "llvm.lifetime"))
      LLVMInstructionEraseFromParent(user);
    else if (LLVMIsAAddrSpaceCastInst(user))
      drop_lifetimes(user);
  }
}

static void replace(LLVMValueRef variable, LLVMValueRef address) {
  drop_lifetimes(variable);
  LLVMValueRef obstacle = ir_replace_alloca(variable, address);
  if (obstacle)
    ir_die_at(obstacle,
              error_advise(error_new(ERROR_INVALID, "threads share a variable that this code can "
                                                    "only have on its own stack"),
                           "copy it to a new variable, and let them share that"));
}

void move_to_shared_memory(LLVMValueRef variable) {
  LLVMTypeRef bytes = LLVMArrayType2(ir_int_type(8), ir_variable_size(variable));
  LLVMValueRef shared = add_shared_variable(ir_module_of(variable), bytes, "team_variable");
  LLVMSetAlignment(shared, LLVMGetAlignment(variable));
  replace(variable, LLVMConstPointerCast(shared, ir_pointer_type()));
}

// It has room for the variable at its alignment.
static LLVMValueRef build_block_size(LLVMBuilderRef builder, LLVMValueRef variable) {
  unsigned alignment = LLVMGetAlignment(variable);
  LLVMValueRef count =
      LLVMBuildIntCast2(builder, LLVMGetOperand(variable, 0), ir_int_type(64), false, "");
  LLVMValueRef each = ir_int64(ir_size_of(ir_module_of(variable), LLVMGetAllocatedType(variable)));
  return LLVMBuildAdd(builder, LLVMBuildMul(builder, count, each, ""),
                      ir_int64(alignment > RUNTIME_ALIGNMENT ? alignment : 0), "");
}

static LLVMValueRef build_aligned(LLVMBuilderRef builder, LLVMValueRef block, unsigned alignment) {
  if (alignment <= RUNTIME_ALIGNMENT) return block;
  LLVMValueRef number = LLVMBuildPtrToInt(builder, block, ir_int_type(64), "");
  LLVMValueRef gap =
      LLVMBuildAnd(builder, LLVMBuildNeg(builder, number, ""), ir_int64(alignment - 1), "");
  return LLVMBuildGEP2(builder, ir_int_type(8), block, &gap, 1, "");
}

static Values returns_of(LLVMValueRef function) {
  Values returns = {0};
  EACH_BLOCK (block, function)
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      values_add(&returns, LLVMGetBasicBlockTerminator(block));
  return returns;
}

static void forget_purity(LLVMValueRef function) {
  ir_remove_attribute(function, "memory");
  ir_remove_attribute(function, "nofree");
  ir_remove_attribute(function, "nosync");
  ir_remove_attribute(function, "speculatable");
}

void move_to_heap(LLVMValueRef variable) {
  LLVMValueRef function = ir_function_of(variable);
  LLVMBuilderRef builder = ir_before(ir_after_variables(function));
  LLVMValueRef block = ir_call(builder, ir_pointer_type(), "__ferry_heap_borrow",
                               ARGUMENTS(build_block_size(builder, variable)));
  replace(variable, build_aligned(builder, block, LLVMGetAlignment(variable)));
  Values returns = returns_of(function);
  FOR_EACH (end, &returns)
    ir_call(ir_before(*end), ir_void_type(), "__ferry_heap_return", ARGUMENTS(block));
  VECTOR_FREE(&returns);
  forget_purity(function);
}

// `top` holds the newest block, which stands for the stack pointer.
static void use_heap_as_stack(LLVMValueRef instruction, LLVMValueRef top) {
  bool restores = ir_calls(instruction, "llvm.stackrestore");
  LLVMTypeRef pointer = ir_pointer_type(), number = ir_int_type(64);
  LLVMBuilderRef builder = ir_before(instruction);
  LLVMValueRef newest = LLVMBuildLoad2(builder, pointer, top, "");
  if (LLVMIsAAllocaInst(instruction)) {
    newest = ir_call(builder, pointer, "__ferry_heap_push",
                     ARGUMENTS(newest, build_block_size(builder, instruction)));
    LLVMBuildStore(builder, newest, top);
    replace(instruction, build_aligned(builder, newest, LLVMGetAlignment(instruction)));
  } else if (ir_calls(instruction, "llvm.stacksave")) {
    LLVMValueRef depth = ir_call(builder, number, "__ferry_heap_depth", ARGUMENTS(newest));
    ir_replace(instruction, LLVMBuildIntToPtr(builder, depth, LLVMTypeOf(instruction), ""));
  } else {
    LLVMValueRef depth =
        restores ? LLVMBuildPtrToInt(builder, LLVMGetOperand(instruction, 0), number, "")
                 : ir_int64(0);
    LLVMBuildStore(builder,
                   ir_call(builder, pointer, "__ferry_heap_pop_to", ARGUMENTS(newest, depth)), top);
    if (restores) LLVMInstructionEraseFromParent(instruction);
  }
}

static LLVMValueRef build_empty_stack(LLVMValueRef function, uint64_t frame_room) {
  if (!frame_room) return LLVMConstNull(ir_pointer_type());
  LLVMValueRef room = ir_add_variable(function, LLVMArrayType2(ir_int_type(8), frame_room));
  LLVMSetAlignment(ir_variable_at(room), RUNTIME_ALIGNMENT);
  LLVMValueRef place =
      LLVMIsAAllocaInst(room) ? ir_after_variables(function) : LLVMGetNextInstruction(room);
  return ir_call(ir_before(place), ir_pointer_type(), "__ferry_heap_start_in",
                 ARGUMENTS(room, ir_int64(frame_room)));
}

static void move_arrays(LLVMValueRef function, uint64_t frame_room) {
  Values instructions = {0};
  EACH_INSTRUCTION (instruction, function)
    if (is_variable_array(instruction) || ir_calls(instruction, "llvm.stacksave") ||
        ir_calls(instruction, "llvm.stackrestore") || LLVMIsAReturnInst(instruction))
      values_add(&instructions, instruction);
  LLVMValueRef top = ir_add_alloca(function, ir_pointer_type());
  LLVMValueRef empty = build_empty_stack(function, frame_room);
  LLVMBuildStore(
      ir_before(frame_room ? LLVMGetNextInstruction(empty) : ir_after_variables(function)), empty,
      top);
  FOR_EACH (instruction, &instructions) use_heap_as_stack(*instruction, top);
  VECTOR_FREE(&instructions);
  ir_promote_variable(top);
  forget_purity(function);
}

void move_arrays_to_heap(LLVMValueRef function) { move_arrays(function, 0); }
void move_large_arrays_to_heap(LLVMValueRef function) { move_arrays(function, ROOM_FOR_ARRAYS); }

// Each is pushed before the one that was moved last, and popped after it.
void move_to_reachable_memory(LLVMValueRef variable) {
  if (ir_variable_size(variable) > LARGEST_ON_SHARED_STACK) {
    move_to_heap(variable);
    return;
  }
  LLVMValueRef function = ir_function_of(variable);
  LLVMBuilderRef builder = ir_before(ir_after_variables(function));
  LLVMValueRef size = build_block_size(builder, variable);
  LLVMValueRef block = ir_call(builder, ir_pointer_type(), "__kmpc_alloc_shared", ARGUMENTS(size));
  replace(variable, build_aligned(builder, block, LLVMGetAlignment(variable)));
  Values returns = returns_of(function);
  FOR_EACH (end, &returns)
    ir_call(ir_before(*end), ir_void_type(), "__kmpc_free_shared", ARGUMENTS(block, size));
  VECTOR_FREE(&returns);
}

void copy_to_variable(LLVMValueRef parameter, LLVMTypeRef type, bool is_result) {
  LLVMValueRef function = LLVMGetParamParent(parameter), variable = ir_add_alloca(function, type);
  LLVMValueRef size = ir_int64(ir_variable_size(variable));
  LLVMSetAlignment(variable, MAX(LLVMGetAlignment(variable), RUNTIME_ALIGNMENT));
  LLVMReplaceAllUsesWith(parameter, variable);
  if (!is_result) {
    LLVMBuildMemCpy(ir_before(ir_after_variables(function)), variable, 1, parameter, 1, size);
    return;
  }
  Values returns = returns_of(function);
  FOR_EACH (end, &returns) LLVMBuildMemCpy(ir_before(*end), parameter, 1, variable, 1, size);
  VECTOR_FREE(&returns);
}
