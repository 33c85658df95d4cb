// A pointer into a stack or into shared memory gets its owner's tag (see wire/simulator.h) as soon
// as it is stored, passed on or merged with another. An access through a pointer that may have a
// tag, or may be wrong in another way, goes through a check that takes the tag off. A pointer into
// the device's global memory always has a tag.
//
//   %own = alloca i32              %own = alloca i32
//   store i32 1, ptr %own     ->   store i32 1, ptr %own
//   store ptr %own, ptr %out       store ptr (%own + __sim_stack_tag()), ptr __sim_reach(%out)
#include "base/text.h"
#include "ir/simulate_origin.h"

#include <string.h>

enum { WIDEST_ACCESS = 16, LONGEST_UNROLLED_COPY = 127 };

typedef struct {
  const Simulation *simulation;
  bool constants_escape;                        // a generic pointer may point to constant memory
  LLVMValueRef function, stack_tag, shared_tag; // the tags, once that function has asked for them
} Checker;

// What an instruction does with the memory that one of its operands points to.
typedef struct {
  bool exists;
  SimUse use;
  uint64_t alignment;
  LLVMValueRef length; // if it may be 0, in which case any pointer will do
} Access;

static LLVMValueRef tag_for(Checker *checker, SimSpace home) {
  LLVMValueRef *tag = home == SIM_STACK ? &checker->stack_tag : &checker->shared_tag;
  if (!*tag)
    *tag = ir_call(ir_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(checker->function))),
                   LLVMInt64TypeInContext(ir_context()),
                   home == SIM_STACK ? "__sim_stack_tag" : "__sim_shared_tag", NULL, 0);
  return *tag;
}

static LLVMValueRef with_tag(Checker *checker, LLVMValueRef pointer, LLVMValueRef before) {
  SimSpace home = origin_of(checker->simulation, pointer).home;
  if (home != SIM_STACK && home != SIM_SHARED) return pointer;
  LLVMValueRef tag = tag_for(checker, home);
  LLVMBuilderRef builder = ir_before(before);
  LLVMValueRef address = LLVMBuildPtrToInt(builder, pointer, LLVMTypeOf(tag), "");
  return LLVMBuildIntToPtr(builder, LLVMBuildAdd(builder, address, tag, ""), LLVMTypeOf(pointer),
                           "");
}

// All edges from one block must bring the same value.
static void tag_incoming(Checker *checker, LLVMValueRef phi) {
  for (unsigned i = 0, count = LLVMCountIncoming(phi); i < count; i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    LLVMValueRef old = LLVMGetIncomingValue(phi, i);
    LLVMValueRef tagged = with_tag(checker, old, LLVMGetBasicBlockTerminator(from));
    for (unsigned same = i; tagged != old && same < count; same++)
      if (LLVMGetIncomingBlock(phi, same) == from) LLVMSetOperand(phi, same, tagged);
  }
}

// The code generator makes an access as wide as its declared alignment allows.
static uint64_t width_of(uint64_t alignment, uint64_t size) {
  return lowest_bit(alignment | size | WIDEST_ACCESS);
}

static Access typed_access(const Checker *checker, LLVMValueRef instruction, SimUse use,
                           LLVMValueRef value) {
  uint64_t size = ir_size_of(checker->simulation->module, LLVMTypeOf(value));
  return (Access){true, use, width_of(LLVMGetAlignment(instruction), size)};
}

static LLVMAttributeRef argument_attribute(LLVMValueRef call, unsigned operand, const char *name) {
  if (operand >= LLVMGetNumArgOperands(call)) return NULL;
  return LLVMGetCallSiteEnumAttribute(call, operand + 1,
                                      LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static Access block_access(LLVMValueRef call, unsigned operand) {
  Access access = {true, operand ? SIM_READ : SIM_WRITE, 1};
  LLVMValueRef length = LLVMGetOperand(call, 2);
  LLVMAttributeRef aligned = argument_attribute(call, operand, "align");
  uint64_t size = LLVMIsAConstantInt(length) ? LLVMConstIntGetZExtValue(length) : 0;
  if (!size) access.length = length;
  if (size && size <= LONGEST_UNROLLED_COPY && aligned)
    access.alignment = width_of(LLVMGetEnumAttributeValue(aligned), size);
  return access;
}

// A function that is only declared becomes a stand-in, which knows nothing of tags.
static Access access_by_call(LLVMValueRef call, unsigned operand) {
  LLVMValueRef callee = ir_callee(call);
  if (operand >= LLVMGetNumArgOperands(call)) return (Access){false};
  if (ir_calls(call, "llvm.mem")) return block_access(call, operand);
  bool is_stand_in = callee && LLVMIsDeclaration(callee) && !ir_calls(call, "llvm.");
  bool reads = is_stand_in || ir_calls(call, "llvm.masked.") || ir_calls(call, "llvm.nvvm.ld") ||
               ir_calls(call, "llvm.load.relative") || argument_attribute(call, operand, "byval");
  return (Access){reads, SIM_READ, 1};
}

static Access access_by(const Checker *checker, LLVMValueRef instruction, unsigned operand) {
  if (LLVMIsACallInst(instruction)) return access_by_call(instruction, operand);
  if (LLVMIsALoadInst(instruction))
    return typed_access(checker, instruction, SIM_READ, instruction);
  if (LLVMIsAStoreInst(instruction) && operand == 1)
    return typed_access(checker, instruction, SIM_WRITE, LLVMGetOperand(instruction, 0));
  if ((LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) && operand == 0)
    return typed_access(checker, instruction, SIM_UPDATE, LLVMGetOperand(instruction, 1));
  return (Access){false};
}

// AMD's GPUs need only atomic accesses aligned, have those on the stack too, and keep constants in
// global memory. NVIDIA's code generator makes a plain update of one that it sees is on the stack.
static SimAccess rules_for(const Checker *checker, LLVMValueRef instruction, Access access,
                           Origin origin) {
  bool is_amd = checker->simulation->is_amd;
  SimAccess rules = {origin.cast_to, access.use, (uint8_t)access.alignment};
  if (is_amd && !ir_is_atomic(instruction)) rules.alignment = 1;
  if (rules.use == SIM_UPDATE &&
      (is_amd || (origin.home == SIM_STACK && LLVMIsAAtomicRMWInst(instruction))))
    rules.use = SIM_WRITE;
  if (origin.home == SIM_CONSTANT && (rules.use != SIM_READ || !rules.space))
    rules.space = SIM_CONSTANT;
  if (is_amd && rules.space == SIM_CONSTANT && rules.use == SIM_READ) rules.space = SIM_GLOBAL;
  rules.minds_constants =
      !is_amd && (rules.space == SIM_CONSTANT || origin.home == SIM_CONSTANT ||
                  (checker->constants_escape && (rules.use != SIM_READ || rules.space)));
  return rules;
}

static bool is_surely_right(const Checker *checker, SimAccess rules, Origin origin) {
  if (origin.home == SIM_GENERIC || origin.alignment < rules.alignment) return false;
  if (origin.home == SIM_CONSTANT && checker->simulation->is_amd && rules.space == SIM_GLOBAL)
    return true;
  if (rules.space != SIM_GENERIC && rules.space != origin.home) return false;
  return origin.home == SIM_CONSTANT ? rules.use == SIM_READ
                                     : origin.home != SIM_STACK || rules.use != SIM_UPDATE;
}

// An access that is sure to be right needs only the place of its variable.
static void untag_global(LLVMValueRef instruction, unsigned operand) {
  LLVMValueRef pointer = LLVMGetOperand(instruction, operand), back = ir_int64(-SIM_DEVICE_TAG);
  LLVMSetOperand(instruction, operand,
                 LLVMBuildGEP2(ir_before(instruction), ir_int_type(8), pointer, &back, 1, ""));
}

static void check_access(Checker *checker, LLVMValueRef instruction, unsigned operand,
                         Access access) {
  LLVMValueRef pointer = LLVMGetOperand(instruction, operand);
  Origin origin = origin_of(checker->simulation, pointer);
  SimAccess rules = rules_for(checker, instruction, access, origin);
  if (is_surely_right(checker, rules, origin)) {
    if (origin.home == SIM_GLOBAL || origin.home == SIM_CONSTANT)
      untag_global(instruction, operand);
    return;
  }
  LLVMValueRef tagged = with_tag(checker, pointer, instruction);
  LLVMBuilderRef builder = ir_before(instruction);
  LLVMValueRef address = LLVMBuildPointerCast(builder, tagged, ir_pointer_type(), "");
  if (access.length)
    address = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, access.length, ""),
                              LLVMConstNull(ir_pointer_type()), address, "");
  uint32_t packed;
  memcpy(&packed, &rules, sizeof packed);
  LLVMValueRef reached =
      ir_call(builder, ir_pointer_type(), "__sim_reach",
              ARGUMENTS(address, ir_int32(packed), simulate_source_line(instruction)));
  LLVMSetOperand(instruction, operand,
                 LLVMBuildPointerCast(builder, reached, LLVMTypeOf(pointer), ""));
}

static void check_operands(Checker *checker, LLVMValueRef instruction) {
  if (is_derived_pointer(instruction) || ir_calls(instruction, "llvm.lifetime.")) return;
  for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(instruction); i < count; i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (!is_pointer(operand)) continue;
    Access access = access_by(checker, instruction, i);
    if (access.exists)
      check_access(checker, instruction, i, access);
    else
      LLVMSetOperand(instruction, i, with_tag(checker, operand, instruction));
  }
}

static void check_function(Checker *checker, LLVMValueRef function) {
  *checker = (Checker){checker->simulation, checker->constants_escape, function};
  Values original = {0};
  EACH_INSTRUCTION (instruction, function) values_add(&original, instruction);
  FOR_EACH (instruction, &original) {
    if (!LLVMIsAPHINode(*instruction))
      check_operands(checker, *instruction);
    else if (is_pointer(*instruction))
      tag_incoming(checker, *instruction);
  }
  VECTOR_FREE(&original);
}

static bool escapes(LLVMValueRef address) {
  EACH_USE (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user) || text_starts_with(ir_name(user), "llvm.")) continue;
    bool is_made_of_it =
        is_derived_pointer(user) || (LLVMIsAConstant(user) && !LLVMIsAGlobalValue(user));
    if (!is_made_of_it || escapes(user)) return true;
  }
  return false;
}

// NVIDIA's constant memory is a space of its own. Its variables get a section, whose bounds tell
// them apart. The host writes some of them, so all become writable.
static void gather_constants(Checker *checker) {
  EACH_GLOBAL (global, checker->simulation->module) {
    if (space_of(global) != SIM_CONSTANT || LLVMIsDeclaration(global)) continue;
    LLVMSetSection(global, SIM_CONSTANT_SECTION);
    LLVMSetGlobalConstant(global, false);
    checker->constants_escape |= escapes(global);
  }
}

void simulate_memory(const Simulation *simulation) {
  Checker checker = {simulation};
  if (!simulation->is_amd) gather_constants(&checker);
  simulate_globals(simulation->module);
  EACH_FUNCTION (function, simulation->module)
    if (!text_starts_with(ir_name(function), ENTRY_NAME)) check_function(&checker, function);
}
