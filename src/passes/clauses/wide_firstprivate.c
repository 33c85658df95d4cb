// Passes a firstprivate value by its address if it does not fit a word. clang passes any scalar by
// value if a reference names it, and overruns the word with a complex number, a long double or an
// integer of 128 bits, both where it starts the region and inside.
//
//   store {double, double} %z, ptr %word        store {double, double} %z, ptr %room
//   fork(@region, load i64, ptr %word)     ->   fork(@region, ptrtoint ptr %room)
//
//   define @region(i64 %z)                      define @region(i64 %z)
//     store i64 %z, ptr %copy                     store (load {double, double}, ptr %z), ptr %room
#include "passes/clauses/tracing.h"
#include "passes/pipeline.h"

#include <string.h>

static bool is_word(LLVMValueRef variable) {
  return LLVMIsAAllocaInst(variable) && LLVMGetAllocatedType(variable) == ir_int_type(64) &&
         ir_is_fixed_variable(variable);
}

static bool overruns_word(LLVMValueRef store) {
  return LLVMIsAStoreInst(store) && is_word(without_space_cast(LLVMGetOperand(store, 1))) &&
         ir_size_of(ir_module_of(store), LLVMTypeOf(LLVMGetOperand(store, 0))) > sizeof(uint64_t);
}

// Replaces the word that `store` sets.
static void widen(LLVMValueRef store, LLVMTypeRef type) {
  LLVMValueRef word = without_space_cast(LLVMGetOperand(store, 1));
  LLVMValueRef room = ir_add_alloca(ir_function_of(store), type);
  ir_replace(word, room);
}

static void receive_address(LLVMValueRef parameter, LLVMTypeRef type) {
  LLVMValueRef store = only_user(parameter);
  if (!has_opcode(store, LLVMStore) || !is_word(without_space_cast(LLVMGetOperand(store, 1))))
    return;
  widen(store, type);
  LLVMBuilderRef builder = ir_before(store);
  LLVMValueRef address = LLVMBuildIntToPtr(builder, parameter, ir_pointer_type(), "");
  LLVMSetOperand(store, 0, LLVMBuildLoad2(builder, type, address, ""));
}

// Does nothing unless `load` reads a word for an outlined function.
static void pass_address(LLVMValueRef load, LLVMTypeRef type) {
  if (LLVMTypeOf(load) != ir_int_type(64)) return;
  Values parameters = {0};
  EACH_FUNCTION (function, ir_module_of(load)) {
    if (!strstr(ir_name(function), "omp_outlined")) continue;
    IR_EACH (LLVMValueRef, parameter, LLVMGetFirstParam(function), LLVMGetNextParam)
      if (captured_value(parameter) == load) values_add(&parameters, parameter);
  }
  if (parameters.count)
    ir_replace(load,
               LLVMBuildPtrToInt(ir_before(load), LLVMGetOperand(load, 0), ir_int_type(64), ""));
  FOR_EACH (parameter, &parameters) receive_address(*parameter, type);
  VECTOR_FREE(&parameters);
}

void pass_wide_firstprivate(LLVMModuleRef module) {
  Values stores = {0};
  EACH_FUNCTION (function, module) {
    EACH_INSTRUCTION (store, function) {
      LLVMValueRef load = overruns_word(store) ? LLVMGetNextInstruction(store) : NULL;
      if (has_opcode(load, LLVMLoad) && LLVMGetOperand(load, 0) == LLVMGetOperand(store, 1))
        values_add(&stores, store);
    }
  }
  FOR_EACH (store, &stores) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(*store, 0));
    widen(*store, type);
    pass_address(LLVMGetNextInstruction(*store), type);
  }
  VECTOR_FREE(&stores);
}
