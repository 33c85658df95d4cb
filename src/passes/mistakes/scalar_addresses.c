// Gives the checker the address of each scalar that a target construct takes by value for want of
// a clause. That also keeps the variable in memory, where the host's later reads of it are seen.
//
//   %v = load i32, ptr %found               __ferry_check_scalar_captured(%found, 4)
//   store %v, ptr (%bases + 0)         ->   %v = load volatile i32, ptr %found, !nosanitize
//   store %v, ptr (%begins + 0)             store %v, ptr (%bases + 0)
//                                           store ptr %found, ptr (%begins + 0)
//
// The load itself is no use of the value: the kernel may well set its copy first.
#include "passes/host/map_arrays.h"
#include "passes/mistakes/hooks.h"
#include "passes/pipeline.h"
#include "passes/races/checked.h"

// The optimizer would drop the mark if it could merge or move the load.
static void excuse(LLVMValueRef load) {
  if (is_hidden_from_sanitizer(load)) return;
  hide_from_sanitizer(load);
  LLVMSetVolatile(load, true);
  LLVMValueRef size =
      ir_int64(LLVMStoreSizeOfType(LLVMGetModuleDataLayout(ir_module_of(load)), LLVMTypeOf(load)));
  ir_call(ir_before(load), ir_void_type(), "__ferry_check_scalar_captured",
          ARGUMENTS(LLVMGetOperand(load, 0), size));
}

// A bool is loaded as a byte, compared or truncated, and extended again.
static LLVMValueRef load_behind(LLVMValueRef value) {
  while (LLVMIsACastInst(value) || LLVMIsAICmpInst(value)) value = LLVMGetOperand(value, 0);
  return LLVMIsALoadInst(value);
}

// A complex number is copied in two parts. Returns the whole's address, or NULL.
static LLVMValueRef excuse_copy(LLVMValueRef word, bool is_part) {
  LLVMValueRef variable = NULL;
  EACH_USE (use, word) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user)) variable = excuse_copy(user, true);
    LLVMValueRef load = LLVMIsAStoreInst(user) ? load_behind(LLVMGetOperand(user, 0)) : NULL;
    if (!load) continue;
    excuse(load);
    variable = LLVMGetOperand(load, 0);
    if (is_part && LLVMIsAGetElementPtrInst(variable)) variable = LLVMGetOperand(variable, 0);
  }
  return variable;
}

// The value goes through a word of its own.
static LLVMValueRef offer(const MapArrays *arrays, unsigned item, LLVMValueRef value) {
  LLVMValueRef word = LLVMIsALoadInst(value) ? LLVMIsAAllocaInst(LLVMGetOperand(value, 0)) : NULL;
  LLVMValueRef begin = map_arrays_begin_store(arrays, item);
  LLVMValueRef variable = word && begin ? excuse_copy(word, false) : NULL;
  if (!variable) return NULL;
  LLVMSetOperand(begin, 0, variable);
  map_arrays_set_type(arrays, item, map_arrays_type(arrays, item) | TYPE_HAS_ADDRESS);
  return variable;
}

static bool fetches_begin(LLVMValueRef load, const MapArrays *arrays, unsigned item) {
  LLVMValueRef element = LLVMIsALoadInst(load) ? LLVMGetOperand(load, 0) : NULL;
  return element && LLVMIsAGetElementPtrInst(element) &&
         LLVMGetOperand(element, 0) == arrays->begins &&
         LLVMGetOperand(element, 1) == ir_int64(item);
}

// host/nowait_firstprivate.c has copied a wide scalar into the task, and then made that the item's
// begin and base. The base is enough.
static void offer_past_copy(const MapArrays *arrays, unsigned item) {
  for (LLVMValueRef copy = arrays->filled; copy; copy = LLVMGetNextInstruction(copy)) {
    if (!LLVMIsAMemCpyInst(copy) || !fetches_begin(LLVMGetOperand(copy, 1), arrays, item)) continue;
    hide_from_sanitizer(copy);
    ir_call(ir_before(copy), ir_void_type(), "__ferry_check_scalar_captured",
            ARGUMENTS(LLVMGetOperand(copy, 1), LLVMGetOperand(copy, 2)));
    LLVMInstructionEraseFromParent(LLVMGetNextInstruction(copy));
    map_arrays_set_type(arrays, item, map_arrays_type(arrays, item) | TYPE_HAS_ADDRESS);
    return;
  }
}

static void offer_scalars(LLVMValueRef launch, Table *ended) {
  MapArrays arrays;
  if (!map_arrays_of_launch(launch, &arrays)) return;
  for (unsigned item = 0; item < arrays.count; item++) {
    uint64_t type = map_arrays_type(&arrays, item);
    LLVMValueRef base = map_arrays_base_store(&arrays, item);
    if (!base || !(type & TYPE_IMPLICIT) || !(type & TYPE_KERNEL_PARAMETER) ||
        !(type & (TYPE_LITERAL | TYPE_PRIVATE)) || (type & TYPE_HAS_ADDRESS))
      continue;
    LLVMValueRef variable = LLVMGetOperand(base, 0);
    if (type & TYPE_LITERAL)
      variable = offer(&arrays, item, variable);
    else if (arrays.filled != launch)
      offer_past_copy(&arrays, item);
    if (!variable || !ir_is_fixed_variable(variable) || table_get(ended, variable)) continue;
    table_set(ended, variable, true);
    hooks_tell_ends(variable, ir_int64(ir_variable_size(variable)));
  }
}

static bool is_real_call(LLVMValueRef at) {
  return LLVMIsACallInst(at) && !ir_calls(at, "llvm.") && !ir_calls(at, "__ferry_check_");
}

// A task, such as a nowait region's, gets its firstprivate variables in the fields of two records.
static void excuse_fields(LLVMValueRef allocation, LLVMValueRef (*step)(LLVMValueRef)) {
  for (LLVMValueRef at = step(allocation); at && !is_real_call(at); at = step(at)) {
    LLVMValueRef field = LLVMIsAStoreInst(at) ? LLVMIsAGetElementPtrInst(LLVMGetOperand(at, 1)) : 0;
    LLVMValueRef load = field ? load_behind(LLVMGetOperand(at, 0)) : NULL;
    if (load && LLVMTypeOf(load) != ir_pointer_type() &&
        LLVMGetTypeKind(LLVMGetGEPSourceElementType(field)) == LLVMStructTypeKind)
      excuse(load);
  }
}

static void excuse_tasks(LLVMModuleRef module, const char *allocator) {
  Values allocations = ir_calls_of(module, allocator);
  FOR_EACH (allocation, &allocations) {
    excuse_fields(*allocation, LLVMGetPreviousInstruction);
    excuse_fields(*allocation, LLVMGetNextInstruction);
  }
  VECTOR_FREE(&allocations);
}

void pass_scalar_addresses(LLVMModuleRef module) {
  if (!is_checked(module)) return;
  Values launches = ir_calls_of(module, "__tgt_target_kernel");
  Table *ended = table_new();
  FOR_EACH (launch, &launches) offer_scalars(*launch, ended);
  table_free(ended);
  VECTOR_FREE(&launches);
  excuse_tasks(module, "__kmpc_omp_target_task_alloc");
  excuse_tasks(module, "__kmpc_omp_task_alloc");
}
