#include "passes/variants/steps.h"

#include <string.h>

// Values that are used twice are followed twice, so this bounds the time too.
enum { MOST_VISITS = 300 };

typedef struct {
  Steps *steps;
  unsigned visits;
} Translation;

static int translate(Translation *translation, LLVMValueRef value);

int steps_add(Steps *steps, TermStep step) {
  for (size_t i = 0; i < steps->count; i++)
    if (memcmp(&steps->items[i], &step, sizeof step) == 0) return (int)i;
  if (steps->count == MOST_STEPS) return NO_STEP;
  ir_require(VECTOR_PUSH(steps, step));
  return (int)steps->count - 1;
}

// 0 for a type that the host has no arithmetic for.
static uint8_t bits_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (type == ir_pointer_type()) return 64;
  bool fits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64;
  return fits ? (uint8_t)LLVMGetIntTypeWidth(type) : 0;
}

static int combine(Steps *steps, TermStepKind kind, uint8_t bits, int a, int b, int c) {
  if (a == NO_STEP || b == NO_STEP || c == NO_STEP) return NO_STEP;
  ASSUME(steps->items);
  return steps_add(steps, (TermStep){kind, bits, steps->items[a].bits, a, b, c});
}

static int compare(Steps *steps, LLVMIntPredicate predicate, int a, int b) {
  static const struct {
    TermStepKind kind;
    bool swaps, negates;
  } forms[] = {
      [LLVMIntEQ] = {STEP_IS_EQUAL},
      [LLVMIntNE] = {STEP_IS_EQUAL, .negates = true},
      [LLVMIntULT] = {STEP_IS_LESS},
      [LLVMIntUGT] = {STEP_IS_LESS, .swaps = true},
      [LLVMIntUGE] = {STEP_IS_LESS, .negates = true},
      [LLVMIntULE] = {STEP_IS_LESS, .swaps = true, .negates = true},
      [LLVMIntSLT] = {STEP_IS_LESS_SIGNED},
      [LLVMIntSGT] = {STEP_IS_LESS_SIGNED, .swaps = true},
      [LLVMIntSGE] = {STEP_IS_LESS_SIGNED, .negates = true},
      [LLVMIntSLE] = {STEP_IS_LESS_SIGNED, .swaps = true, .negates = true},
  };
  bool swaps = forms[predicate].swaps;
  int test = combine(steps, forms[predicate].kind, 1, swaps ? b : a, swaps ? a : b, 0);
  if (!forms[predicate].negates) return test;
  return combine(steps, STEP_XOR, 1, test,
                 steps_add(steps, (TermStep){STEP_CONSTANT, 1, .constant = 1}), 0);
}

static int translate_call(Translation *translation, LLVMValueRef call) {
  static const struct {
    const char *name;
    LLVMIntPredicate picks_first;
  } choices[] = {{"llvm.umin.", LLVMIntULT},
                 {"llvm.umax.", LLVMIntUGT},
                 {"llvm.smin.", LLVMIntSLT},
                 {"llvm.smax.", LLVMIntSGT}};
  Steps *steps = translation->steps;
  if (ir_calls(call, BLOCK_SIZE_CALL)) return steps_add(steps, (TermStep){STEP_TEAM_SIZE, 32});
  for (size_t i = 0; i < COUNT_OF(choices); i++) {
    if (!ir_calls(call, choices[i].name)) continue;
    int a = translate(translation, LLVMGetOperand(call, 0));
    int b = translate(translation, LLVMGetOperand(call, 1));
    return combine(steps, STEP_SELECT, bits_of(call), compare(steps, choices[i].picks_first, a, b),
                   a, b);
  }
  return NO_STEP;
}

// STEP_CONSTANT if there is none.
static TermStepKind kind_of(LLVMOpcode opcode) {
  switch (opcode) {
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMPtrToInt:
  case LLVMFreeze: return STEP_COPY;
  case LLVMSExt: return STEP_EXTEND_SIGN;
  case LLVMAdd: return STEP_ADD;
  case LLVMSub: return STEP_SUBTRACT;
  case LLVMMul: return STEP_MULTIPLY;
  case LLVMUDiv: return STEP_DIVIDE;
  case LLVMSDiv: return STEP_DIVIDE_SIGNED;
  case LLVMURem: return STEP_REMAINDER;
  case LLVMSRem: return STEP_REMAINDER_SIGNED;
  case LLVMAnd: return STEP_AND;
  case LLVMOr: return STEP_OR;
  case LLVMXor: return STEP_XOR;
  case LLVMShl: return STEP_SHIFT_LEFT;
  case LLVMLShr: return STEP_SHIFT_RIGHT;
  case LLVMAShr: return STEP_SHIFT_RIGHT_SIGNED;
  case LLVMICmp: return STEP_IS_EQUAL;
  case LLVMSelect: return STEP_SELECT;
  default: return STEP_CONSTANT;
  }
}

static int translate_arithmetic(Translation *translation, LLVMValueRef instruction) {
  Steps *steps = translation->steps;
  TermStepKind kind = kind_of(LLVMGetInstructionOpcode(instruction));
  if (kind == STEP_CONSTANT) return NO_STEP;
  int operands[3] = {0};
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if ((operands[i] = translate(translation, LLVMGetOperand(instruction, i))) == NO_STEP)
      return NO_STEP;
  if (LLVMIsAICmpInst(instruction))
    return compare(steps, LLVMGetICmpPredicate(instruction), operands[0], operands[1]);
  if (kind == STEP_COPY && bits_of(LLVMGetOperand(instruction, 0)) == bits_of(instruction))
    return operands[0];
  return combine(steps, kind, bits_of(instruction), operands[0], operands[1], operands[2]);
}

static int translate(Translation *translation, LLVMValueRef value) {
  uint8_t bits = bits_of(value);
  if (!bits || ++translation->visits > MOST_VISITS) return NO_STEP;
  if (LLVMIsAConstantInt(value))
    return steps_add(translation->steps,
                     (TermStep){STEP_CONSTANT, bits, .constant = LLVMConstIntGetZExtValue(value)});
  if (LLVMIsAArgument(value))
    return steps_add(translation->steps,
                     (TermStep){STEP_ARGUMENT, bits, .constant = parameter_place(value)});
  if (LLVMIsACallInst(value)) return translate_call(translation, value);
  return LLVMIsAInstruction(value) ? translate_arithmetic(translation, value) : NO_STEP;
}

int steps_add_value(Steps *steps, LLVMValueRef value) {
  return translate(&(Translation){steps}, value);
}

bool is_known_at_launch(LLVMValueRef value) {
  Steps steps = {0};
  bool is_known = steps_add_value(&steps, value) != NO_STEP;
  VECTOR_FREE(&steps);
  return is_known;
}

bool is_made_of_arguments(LLVMValueRef value) {
  Steps steps = {0};
  bool is_known = steps_add_value(&steps, value) != NO_STEP, takes_argument = false;
  FOR_EACH (step, &steps) takes_argument |= step->kind == STEP_ARGUMENT;
  VECTOR_FREE(&steps);
  return is_known && takes_argument;
}
