// Has a `target nowait` launch with the values that its firstprivate arrays, structs and wide
// scalars had when the host reached it. clang gives the runtime the address of the variable itself,
// which may have changed or gone by the time the task runs.
//
//   bases[i] = begins[i] = %table;  %task = __kmpc_omp_target_task_alloc(..., shareds_size, ...)
// becomes
//   %task = __kmpc_omp_target_task_alloc(..., shareds_size + room, ...)
//   memcpy(%copy in that room, %table);  bases[i] = begins[i] = %copy
#include "passes/host/map_arrays.h"
#include "passes/pipeline.h"
#include "passes/task_calls.h"

enum { COPY_ALIGNMENT = 256 }; // the runtime infers a type's alignment from the address

static bool is_firstprivate(uint64_t type) {
  return (type & (TYPE_PRIVATE | TYPE_TO | TYPE_LITERAL | TYPE_ATTACH)) == (TYPE_PRIVATE | TYPE_TO);
}

static LLVMValueRef source_of(LLVMValueRef copy) {
  LLVMValueRef source = LLVMGetOperand(copy, 1);
  return LLVMIsAGetElementPtrInst(source) ? LLVMGetOperand(source, 0) : source;
}

static LLVMValueRef instruction_after(LLVMValueRef instruction) {
  LLVMValueRef after = LLVMGetNextInstruction(instruction);
  if (after) return after;
  LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

// The task gets a copy of the bases, then one of the begins, and then one of the sizes.
static LLVMValueRef find_sizes(const MapArrays *arrays) {
  bool is_next = false;
  for (LLVMValueRef at = arrays->filled; at; at = instruction_after(at)) {
    if (!LLVMIsAMemCpyInst(at)) continue;
    if (is_next) return source_of(at);
    is_next = source_of(at) == arrays->begins;
  }
  return NULL;
}

static LLVMValueRef element(LLVMBuilderRef builder, LLVMValueRef array, unsigned item) {
  LLVMValueRef index = ir_int64(item);
  return LLVMBuildGEP2(builder, ir_int_type(64), array, &index, 1, "");
}

static LLVMValueRef after(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes) {
  return LLVMBuildGEP2(builder, ir_int_type(8), pointer, &bytes, 1, "");
}

// Enlarges the task by `size` bytes. Returns their address, which is computed before `next`.
static LLVMValueRef add_room(LLVMValueRef task, LLVMValueRef size, LLVMValueRef next) {
  LLVMBuilderRef builder = ir_before(task);
  LLVMValueRef used = LLVMGetOperand(task, TASK_SHAREDS_SIZE_ARGUMENT);
  LLVMValueRef room = LLVMBuildAdd(builder, size, ir_int64(COPY_ALIGNMENT), "");
  LLVMSetOperand(task, TASK_SHAREDS_SIZE_ARGUMENT, LLVMBuildAdd(builder, used, room, ""));
  builder = ir_before(next);
  LLVMValueRef start = after(builder, LLVMBuildLoad2(builder, ir_pointer_type(), task, ""), used);
  LLVMValueRef back =
      LLVMBuildNeg(builder, LLVMBuildPtrToInt(builder, start, ir_int_type(64), ""), "");
  return after(builder, start, LLVMBuildAnd(builder, back, ir_int64(COPY_ALIGNMENT - 1), ""));
}

// The base of a lambda's capture is the address of its slot in the closure.
static void move_captures(LLVMBuilderRef builder, const MapArrays *arrays, unsigned closure,
                          LLVMValueRef original, LLVMValueRef copy) {
  for (unsigned item = 0; item < arrays->count; item++) {
    if (map_arrays_type(arrays, item) >> MEMBER_OF_SHIFT != closure + 1) continue;
    LLVMValueRef base = element(builder, arrays->bases, item);
    LLVMValueRef slot = LLVMBuildLoad2(builder, ir_pointer_type(), base, "");
    LLVMValueRef offset = LLVMBuildPtrDiff2(builder, ir_int_type(8), slot, original, "");
    LLVMBuildStore(builder, after(builder, copy, offset), base);
  }
}

static void copy_into_task(const MapArrays *arrays, LLVMValueRef sizes, unsigned item) {
  LLVMValueRef task = arrays->filled, next = LLVMGetNextInstruction(task);
  LLVMBuilderRef builder = ir_before(task);
  LLVMValueRef size = LLVMBuildLoad2(builder, ir_int_type(64), element(builder, sizes, item), "");
  LLVMValueRef copy = add_room(task, size, next);
  builder = ir_before(next);
  LLVMValueRef begin = element(builder, arrays->begins, item);
  LLVMValueRef original = LLVMBuildLoad2(builder, ir_pointer_type(), begin, "");
  LLVMBuildMemCpy(builder, copy, 1, original, 1, size);
  LLVMBuildStore(builder, copy, begin);
  LLVMBuildStore(builder, copy, element(builder, arrays->bases, item));
  move_captures(builder, arrays, item, original, copy);
}

// libomp destroys a task's objects again each time that it polls the task. The runtime finishes a
// final task in place: see openmp/nowait.c.
static void destroy_objects_once(LLVMValueRef task) {
  LLVMValueRef flags = LLVMIsAConstantInt(LLVMGetOperand(task, TASK_FLAGS_ARGUMENT));
  if (flags && (LLVMConstIntGetZExtValue(flags) & TASK_HAS_DESTRUCTORS))
    LLVMSetOperand(task, TASK_FLAGS_ARGUMENT,
                   ir_int32(LLVMConstIntGetZExtValue(flags) | TASK_FINAL));
}

void pass_nowait_firstprivate(LLVMModuleRef module) {
  Values launches = ir_calls_of(module, "__tgt_target_kernel");
  FOR_EACH (launch, &launches) {
    MapArrays arrays;
    if (!map_arrays_of_launch(*launch, &arrays) ||
        !ir_calls(arrays.filled, "__kmpc_omp_target_task_alloc"))
      continue;
    destroy_objects_once(arrays.filled);
    LLVMValueRef sizes = find_sizes(&arrays);
    for (unsigned item = 0; sizes && item < arrays.count; item++)
      if (is_firstprivate(map_arrays_type(&arrays, item))) copy_into_task(&arrays, sizes, item);
  }
  VECTOR_FREE(&launches);
}
