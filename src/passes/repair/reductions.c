// Rewrites the two functions that move a reduction's values between threads. The compilers' own
// overrun a value whose size is no multiple of four, and copy its tail from its start.
//
//   define @shuffle(list, lane, distance, how)   ; for a short[3]
//     %other = alloca [3 x i16]
//     ...
//   ->   call @__ferry_shuffle_value(%other, list[0], 6, distance)
//        if (how == 0 || lane < distance) combine(list, others); else copy them to the list
//
//   define @gather(list, warps)   ->   call @__ferry_gather_value(list[0], 6, warps)
#include "passes/repair/reductions.h"

#include "passes/pipeline.h"
#include "wire/lowering.h"

static bool is_list(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
         LLVMGetElementType(type) == ir_pointer_type();
}

// The list of the other lane's values is the first array of pointers, and the values follow it.
Values reduction_values(LLVMValueRef shuffle) {
  Values values = {0};
  LLVMTypeRef list = NULL;
  EACH_INSTRUCTION (variable, shuffle) {
    if (!LLVMIsAAllocaInst(variable)) continue;
    if (list)
      values_add(&values, variable);
    else if (is_list(LLVMGetAllocatedType(variable)))
      list = LLVMGetAllocatedType(variable);
  }
  if (!list || values.count != LLVMGetArrayLength2(list)) VECTOR_FREE(&values);
  return values;
}

LLVMValueRef reduction_slot(LLVMBuilderRef builder, LLVMValueRef list, size_t place) {
  return LLVMBuildInBoundsGEP2(builder, ir_pointer_type(), list, ARGUMENTS(ir_int64(place)), "");
}

LLVMValueRef reduction_item(LLVMBuilderRef builder, LLVMValueRef list, size_t place) {
  return LLVMBuildLoad2(builder, ir_pointer_type(), reduction_slot(builder, list, place), "");
}

// The variable's own can be less than the operator relies on, as for AMD's __int128.
unsigned reduction_alignment(LLVMValueRef value) {
  enum { WIDEST_ACCESS = 16 };
  return MAX(LLVMGetAlignment(value), MIN(lowest_bit(ir_variable_size(value)), WIDEST_ACCESS));
}

static LLVMValueRef size_of(LLVMValueRef value) { return ir_int64(ir_variable_size(value)); }

// ir_add_variable puts each before the last, so they end up in the order of the compiler's.
LLVMValueRef reduction_add_list(LLVMBuilderRef builder, LLVMValueRef function,
                                const Values *values) {
  Values copies = {0};
  for (size_t i = values->count; i-- > 0;) {
    LLVMValueRef copy = ir_add_variable(function, LLVMGetAllocatedType(values->items[i]));
    LLVMSetAlignment(ir_variable_at(copy), reduction_alignment(values->items[i]));
    values_add(&copies, copy);
  }
  LLVMValueRef list = ir_add_variable(function, LLVMArrayType2(ir_pointer_type(), values->count));
  for (size_t i = 0; i < copies.count; i++)
    LLVMBuildStore(builder, copies.items[copies.count - 1 - i], reduction_slot(builder, list, i));
  VECTOR_FREE(&copies);
  return list;
}

void reduction_copy_list(LLVMBuilderRef builder, LLVMValueRef to, LLVMValueRef from,
                         const Values *values) {
  for (size_t i = 0; i < values->count; i++) {
    LLVMValueRef value = values->items[i], into = reduction_item(builder, to, i);
    unsigned alignment = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(ir_module_of(value)),
                                                LLVMGetAllocatedType(value));
    LLVMBuildMemCpy(builder, into, alignment, reduction_item(builder, from, i), alignment,
                    size_of(value));
  }
}

void reduce_among_threads_first(LLVMValueRef reduction) {
  ir_call(ir_before(reduction), ir_int_type(32), THREADS_REDUCTION,
          ARGUMENTS(LLVMGetOperand(reduction, 0), LLVMGetOperand(reduction, TEAMS_SIZE),
                    LLVMGetOperand(reduction, TEAMS_LIST), LLVMGetOperand(reduction, TEAMS_SHUFFLE),
                    LLVMGetOperand(reduction, TEAMS_GATHER)));
}

// It is the one function with a body that a shuffle calls.
LLVMValueRef reduction_combiner(LLVMValueRef shuffle) {
  EACH_INSTRUCTION (instruction, shuffle)
    if (ir_callee(instruction) && !LLVMIsDeclaration(ir_callee(instruction)))
      return ir_callee(instruction);
  return NULL;
}

static LLVMValueRef write_shuffle(LLVMValueRef old, const Values *values, LLVMValueRef combiner) {
  enum { LIST, LANE, DISTANCE, HOW };
  LLVMValueRef shuffle = ir_add_helper(combiner, "shuffle", LLVMGlobalGetValueType(old));
  LLVMValueRef list = LLVMGetParam(shuffle, LIST), distance = LLVMGetParam(shuffle, DISTANCE);
  LLVMBuilderRef builder = ir_at_end(LLVMGetEntryBasicBlock(shuffle));
  LLVMValueRef others = reduction_add_list(builder, shuffle, values);
  for (size_t i = 0; i < values->count; i++) {
    LLVMValueRef other = reduction_item(builder, others, i), own = reduction_item(builder, list, i);
    ir_call(builder, ir_void_type(), "__ferry_shuffle_value",
            ARGUMENTS(other, own, size_of(values->items[i]), distance));
  }
  LLVMValueRef is_for_all = LLVMBuildIsNull(builder, LLVMGetParam(shuffle, HOW), "");
  LLVMValueRef is_lower =
      LLVMBuildICmp(builder, LLVMIntULT, LLVMGetParam(shuffle, LANE), distance, "");
  LLVMBasicBlockRef combine = ir_add_block(shuffle), copy = ir_add_block(shuffle);
  LLVMBuildCondBr(builder, LLVMBuildOr(builder, is_for_all, is_lower, ""), combine, copy);
  ir_call_function(ir_at_end(combine), combiner, ARGUMENTS(list, others));
  LLVMBuildRetVoid(ir_at_end(combine));
  reduction_copy_list(ir_at_end(copy), list, others, values);
  LLVMBuildRetVoid(ir_at_end(copy));
  return shuffle;
}

static void gather_value(LLVMBuilderRef builder, LLVMValueRef gather, LLVMValueRef value,
                         uint64_t size) {
  ir_call(builder, ir_void_type(), "__ferry_gather_value",
          ARGUMENTS(value, ir_int64(size), LLVMGetParam(gather, 1)));
}

// Copies the values from `first` on between the list and a word or more each of `pack`, as many as
// fit. Returns the bytes that they take, and moves `first` on.
static uint64_t copy_pack(LLVMBuilderRef builder, LLVMValueRef list, const Values *values,
                          size_t *first, LLVMValueRef pack, bool packs) {
  uint64_t used = 0;
  for (; *first < values->count; ++*first) {
    uint64_t size = ir_variable_size(values->items[*first]),
             room = align_up(size, sizeof(uint64_t));
    if (used + room > GATHERED_AT_ONCE) break;
    LLVMValueRef item = reduction_item(builder, list, *first);
    LLVMValueRef place =
        LLVMBuildGEP2(builder, ir_int_type(8), pack, ARGUMENTS(ir_int64(used)), "");
    LLVMBuildMemCpy(builder, packs ? place : item, 1, packs ? item : place, 1, ir_int64(size));
    used += room;
  }
  return used;
}

// Small values share their barriers.
static LLVMValueRef write_gather(LLVMValueRef old, const Values *values, LLVMValueRef combiner) {
  LLVMValueRef gather = ir_add_helper(combiner, "gather", LLVMGlobalGetValueType(old));
  LLVMBuilderRef builder = ir_at_end(LLVMGetEntryBasicBlock(gather));
  LLVMValueRef list = LLVMGetParam(gather, 0);
  LLVMValueRef pack =
      ir_add_variable(gather, LLVMArrayType2(ir_int_type(64), GATHERED_AT_ONCE / sizeof(uint64_t)));
  for (size_t next = 0; next < values->count;) {
    size_t first = next;
    uint64_t size = ir_variable_size(values->items[first]);
    if (size > GATHERED_AT_ONCE || first + 1 == values->count) {
      gather_value(builder, gather, reduction_item(builder, list, next++), size);
    } else {
      gather_value(builder, gather, pack, copy_pack(builder, list, values, &next, pack, true));
      copy_pack(builder, list, values, &first, pack, false);
    }
  }
  LLVMBuildRetVoid(builder);
  return gather;
}

static void repair(LLVMValueRef reduction, unsigned first) {
  LLVMValueRef shuffle = LLVMGetOperand(reduction, first);
  LLVMValueRef gather = LLVMGetOperand(reduction, first + 1),
               combiner = reduction_combiner(shuffle);
  Values values = reduction_values(shuffle);
  if (!values.count || !combiner) return;
  ir_replace_function(gather, write_gather(gather, &values, combiner));
  ir_replace_function(shuffle, write_shuffle(shuffle, &values, combiner));
  VECTOR_FREE(&values);
}

void pass_reductions(LLVMModuleRef module) {
  Values threads = ir_calls_of(module, THREADS_REDUCTION);
  Values teams = ir_calls_of(module, TEAMS_REDUCTION);
  FOR_EACH (reduction, &threads) repair(*reduction, THREADS_SHUFFLE);
  FOR_EACH (reduction, &teams) repair(*reduction, TEAMS_SHUFFLE);
  VECTOR_FREE(&threads);
  VECTOR_FREE(&teams);
}
