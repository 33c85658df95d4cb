#include "passes/host/map_arrays.h"

LLVMValueRef instruction_before(LLVMValueRef instruction) {
  LLVMValueRef before = LLVMGetPreviousInstruction(instruction);
  LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
  while (!before && (block = LLVMGetPreviousBasicBlock(block)))
    before = LLVMGetLastInstruction(block);
  return before;
}

// The indices are of 32 bits, where those of the program's own arrays and of the mappers have 64.
bool stores_to_element(LLVMValueRef instruction, LLVMValueRef *variable, unsigned *index) {
  if (!LLVMIsAStoreInst(instruction)) return false;
  LLVMValueRef element = LLVMIsAGetElementPtrInst(LLVMGetOperand(instruction, 1));
  if (!element || LLVMGetNumOperands(element) != 3 || LLVMGetOperand(element, 1) != ir_int32(0) ||
      !LLVMIsAConstantInt(LLVMGetOperand(element, 2)))
    return false;
  *variable = LLVMGetOperand(element, 0);
  *index = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(element, 2));
  return true;
}

static LLVMValueRef calling_user(LLVMValueRef value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use ? LLVMIsACallInst(LLVMGetUser(use)) : NULL;
}

// A task's body is called by its entry function, which the allocation names.
LLVMValueRef allocation_of_task(LLVMValueRef body) {
  LLVMValueRef call = calling_user(body);
  if (!call) return NULL;
  EACH_USE (use, ir_function_of(call)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (ir_calls(user, "__kmpc_omp_task_alloc") || ir_calls(user, "__kmpc_omp_target_task_alloc"))
      return user;
  }
  return NULL;
}

static bool is_array(LLVMValueRef variable, LLVMTypeRef element, unsigned count) {
  return LLVMIsAAllocaInst(variable) &&
         LLVMGetAllocatedType(variable) == LLVMArrayType2(element, count);
}

bool map_arrays_find(LLVMValueRef call, LLVMValueRef begins, LLVMValueRef types, LLVMValueRef names,
                     MapArrays *arrays) {
  if (!begins || !types || !LLVMIsAGlobalVariable(types) || !LLVMGetInitializer(types))
    return false;
  if (LLVMIsAGetElementPtrInst(begins)) begins = LLVMGetOperand(begins, 0);
  *arrays = (MapArrays){
      .count = (unsigned)LLVMGetArrayLength2(LLVMGlobalGetValueType(types)),
      .types = types,
      .names = LLVMIsAGlobalVariable(names),
      .filled = LLVMIsAAllocaInst(begins) ? call : allocation_of_task(ir_function_of(call)),
  };
  // For each item the base is stored, and then the begin.
  for (LLVMValueRef at = arrays->filled, variable; at && !arrays->bases;
       at = instruction_before(at)) {
    unsigned index;
    if (!stores_to_element(at, &variable, &index) ||
        !is_array(variable, ir_pointer_type(), arrays->count) || variable == arrays->begins)
      continue;
    *(arrays->begins ? &arrays->bases : &arrays->begins) = variable;
  }
  return arrays->bases && map_arrays_base_store(arrays, 0);
}

LLVMValueRef launch_field_store(LLVMValueRef launch, LaunchField field) {
  enum { RECORD_ARGUMENT = 5 };
  LLVMValueRef record;
  for (LLVMValueRef at = launch; at; at = instruction_before(at)) {
    unsigned index;
    if (stores_to_element(at, &record, &index) &&
        record == LLVMGetOperand(launch, RECORD_ARGUMENT) && index == field)
      return at;
  }
  return NULL;
}

LLVMValueRef launch_field(LLVMValueRef launch, LaunchField field) {
  LLVMValueRef store = launch_field_store(launch, field);
  return store ? LLVMGetOperand(store, 0) : NULL;
}

bool map_arrays_of_launch(LLVMValueRef launch, MapArrays *arrays) {
  return map_arrays_find(launch, launch_field(launch, BEGINS_FIELD),
                         launch_field(launch, TYPES_FIELD), launch_field(launch, NAMES_FIELD),
                         arrays);
}

uint64_t map_arrays_type(const MapArrays *arrays, unsigned item) {
  return LLVMConstIntGetZExtValue(LLVMGetAggregateElement(LLVMGetInitializer(arrays->types), item));
}

void map_arrays_set_type(const MapArrays *arrays, unsigned item, uint64_t type) {
  Values types = {0};
  for (unsigned i = 0; i < arrays->count; i++)
    values_add(&types, ir_int64(i == item ? type : map_arrays_type(arrays, i)));
  LLVMSetInitializer(arrays->types, LLVMConstArray2(ir_int_type(64), types.items, types.count));
  VECTOR_FREE(&types);
}

const char *map_arrays_name(const MapArrays *arrays, unsigned item) {
  LLVMValueRef name =
      arrays->names ? LLVMGetAggregateElement(LLVMGetInitializer(arrays->names), item) : NULL;
  LLVMValueRef text = name && LLVMIsAGlobalVariable(name) ? LLVMGetInitializer(name) : NULL;
  size_t length;
  return text && LLVMIsAConstantDataArray(text) ? LLVMGetAsString(text, &length) : NULL;
}

// Goes back as far as the store of the first base. A NULL `array` stands for that of the sizes.
static LLVMValueRef first_store(const MapArrays *arrays, LLVMValueRef array, unsigned item) {
  LLVMValueRef found = NULL, variable;
  for (LLVMValueRef at = arrays->filled; at; at = instruction_before(at)) {
    unsigned index;
    if (!stores_to_element(at, &variable, &index)) continue;
    if (index == item &&
        (array ? variable == array : is_array(variable, ir_int_type(64), arrays->count)))
      found = at;
    if (variable == arrays->bases && !index) break;
  }
  return found;
}

LLVMValueRef map_arrays_base_store(const MapArrays *arrays, unsigned item) {
  return first_store(arrays, arrays->bases, item);
}

LLVMValueRef map_arrays_begin_store(const MapArrays *arrays, unsigned item) {
  return first_store(arrays, arrays->begins, item);
}

LLVMValueRef map_arrays_size(const MapArrays *arrays, unsigned item) {
  LLVMValueRef store = first_store(arrays, NULL, item);
  return store ? LLVMGetOperand(store, 0) : NULL;
}
