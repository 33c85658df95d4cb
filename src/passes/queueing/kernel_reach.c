// Lists the pointers that a kernel follows, if it reaches nothing else that the host could see.
//
//   define ptx_kernel void @k(ptr %environment, i64 %n, ptr %a, ptr %grid) {
//     %cells = load ptr, ptr (%grid + 8);  load from %a;  store to %cells
//   ->  and  @k_reach = constant {mark, 3, {1, itself}, {2, itself}, {2, 8}}
//
// Each value gets the set of origins that its bits may come from. That ignores the order of
// instructions, and where in a variable a value lies.
#include "base/hash.h"
#include "passes/analysis/call_graph.h"
#include "passes/analysis/origins.h"
#include "passes/pipeline.h"
#include "wire/environment.h"
#include "wire/queueing.h"

#include <string.h>

// The bits of a set's `outer`. The rest are the kernel's pointers.
enum {
  ANYWHERE = 1,
  ON_DEVICE = 2,
  IN_CONSTANT = 4, // which holds only addresses on the device
  FIRST_POINTER_BIT = 3,
};
enum { SET_BITS = 64 };

typedef struct {
  uint64_t outer;
  uint64_t variables; // on a stack or in shared memory; several may share a bit
} Set;

typedef struct {
  LLVMValueRef kernel;
  Table *outer, *variables; // of values, and of what functions return
  Table *numbers;           // of variables, from 1
  unsigned variable_count;
  Set contents[SET_BITS]; // of the variables
  KernelReach candidates;
  uint64_t followed; // as `outer`
  bool has_grown;
} Analysis;

static Set joined(Set a, Set b) { return (Set){a.outer | b.outer, a.variables | b.variables}; }

static void grow(Analysis *analysis, Set *set, Set more) {
  analysis->has_grown |= (more.outer & ~set->outer) || (more.variables & ~set->variables);
  *set = joined(*set, more);
}

static Set noted(const Analysis *analysis, LLVMValueRef value) {
  return (Set){table_get(analysis->outer, value), table_get(analysis->variables, value)};
}

static void note(Analysis *analysis, LLVMValueRef value, Set more) {
  Set set = noted(analysis, value);
  grow(analysis, &set, more);
  table_set(analysis->outer, value, set.outer);
  table_set(analysis->variables, value, set.variables);
}

// All names of the dynamic shared memory are one variable.
static Set of_variable(Analysis *analysis, LLVMValueRef variable) {
  if (LLVMIsAGlobalVariable(variable) && LLVMIsDeclaration(variable)) variable = analysis->kernel;
  if (!table_get(analysis->numbers, variable))
    table_set(analysis->numbers, variable, ++analysis->variable_count);
  return (Set){.variables = (uint64_t)1 << table_get(analysis->numbers, variable) % SET_BITS};
}

// The extra environment leads to the fault record, which is written only before a trap.
static Set of_global(Analysis *analysis, LLVMValueRef global) {
  if (is_shared_variable(global)) return of_variable(analysis, global);
  bool is_constant = LLVMIsGlobalConstant(global) && !LLVMIsExternallyInitialized(global);
  return (Set) {
    is_constant || strcmp(ir_name(global), EXTRA_ENVIRONMENT_SYMBOL) == 0 ? IN_CONSTANT : ON_DEVICE
  };
}

static Set of_pointer(Analysis *analysis, LLVMValueRef parameter, uint16_t offset) {
  unsigned place = 0, i = 0;
  while (LLVMGetParam(analysis->kernel, place) != parameter) place++;
  if (!place) return (Set) {
      offset == PARAMETER_ITSELF ? ON_DEVICE : ANYWHERE
    };
  const FollowedPointer pointer = {(uint16_t)(place - 1), offset};
  KernelReach *known = &analysis->candidates;
  while (i < known->count && memcmp(&known->pointers[i], &pointer, sizeof pointer) != 0) i++;
  if (i == MOST_FOLLOWED_POINTERS) return (Set){ANYWHERE};
  if (i == known->count) known->pointers[known->count++] = pointer;
  return (Set){(uint64_t)1 << (FIRST_POINTER_BIT + i)};
}

static bool is_parameter(const Analysis *analysis, LLVMValueRef value) {
  return LLVMIsAArgument(value) && LLVMGetParamParent(value) == analysis->kernel;
}

static Set of_operands(Analysis *analysis, LLVMValueRef user);

static Set of_value(Analysis *analysis, LLVMValueRef value) {
  if (is_parameter(analysis, value)) return of_pointer(analysis, value, PARAMETER_ITSELF);
  if (LLVMIsAGlobalVariable(value)) return of_global(analysis, value);
  if (LLVMIsAFunction(value)) return (Set){0};
  if (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMIntToPtr)
    return (Set){ANYWHERE};
  return LLVMIsAConstant(value) ? of_operands(analysis, value) : noted(analysis, value);
}

static Set of_operands(Analysis *analysis, LLVMValueRef user) {
  Set set = {0};
  for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++)
    set = joined(set, of_value(analysis, LLVMGetOperand(user, i)));
  return set;
}

static Set read_at(Analysis *analysis, Set address) {
  analysis->followed |= address.outer;
  Set read = {address.outer & ~(uint64_t)IN_CONSTANT ? ANYWHERE : 0};
  if (address.outer & IN_CONSTANT) read.outer |= ON_DEVICE;
  for (uint64_t rest = address.variables; rest; rest &= rest - 1)
    read = joined(read, analysis->contents[__builtin_ctzll(rest)]);
  return read;
}

static void write_at(Analysis *analysis, Set address, Set value) {
  analysis->followed |= address.outer;
  for (uint64_t rest = address.variables; rest; rest &= rest - 1)
    grow(analysis, &analysis->contents[__builtin_ctzll(rest)], value);
}

// The runtime can tell what a pointer at a fixed place in a parameter's data holds.
static Set of_load(Analysis *analysis, LLVMValueRef load) {
  LLVMValueRef address = LLVMGetOperand(load, 0);
  Set read = read_at(analysis, of_value(analysis, address));
  if (LLVMGetTypeKind(LLVMTypeOf(load)) != LLVMPointerTypeKind) return read;
  Origins origins = origins_of(ir_module_of(load), address);
  if (origins.objects.count == 1 && is_parameter(analysis, *origins.objects.items) &&
      origins.offset >= 0 && origins.offset < PARAMETER_ITSELF)
    read = of_pointer(analysis, *origins.objects.items, (uint16_t)origins.offset);
  VECTOR_FREE(&origins.objects);
  return read;
}

// Of an operation that may read and write at each of its addresses. Assembly may take a number for
// one.
static Set of_opaque(Analysis *analysis, LLVMValueRef instruction, bool takes_numbers) {
  Set addresses = {0};
  for (int i = 0, count = LLVMGetNumOperands(instruction); i < count; i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    LLVMTypeRef type = LLVMTypeOf(operand);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) type = LLVMGetElementType(type);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind || (takes_numbers && type == ir_int_type(64)))
      addresses = joined(addresses, of_value(analysis, operand));
  }
  Set result = joined(of_operands(analysis, instruction), read_at(analysis, addresses));
  write_at(analysis, addresses, result);
  return result;
}

static Set of_own_call(Analysis *analysis, LLVMValueRef call, LLVMValueRef callee) {
  if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee))) analysis->followed |= ANYWHERE;
  for (unsigned i = 0; i < LLVMCountParams(callee); i++)
    note(analysis, LLVMGetParam(callee, i), of_value(analysis, LLVMGetOperand(call, i)));
  return noted(analysis, callee);
}

static Set of_intrinsic(Analysis *analysis, LLVMValueRef call) {
  if (ir_calls(call, "llvm.lifetime") || ir_calls(call, "llvm.assume")) return (Set){0};
  if (LLVMIsAMemCpyInst(call) || LLVMIsAMemMoveInst(call)) {
    write_at(analysis, of_value(analysis, LLVMGetOperand(call, 0)),
             read_at(analysis, of_value(analysis, LLVMGetOperand(call, 1))));
    return (Set){0};
  }
  Set result = ir_may_read(call) || ir_may_write(call) ? of_opaque(analysis, call, false)
                                                       : of_operands(analysis, call);
  if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMPointerTypeKind) result.outer |= ON_DEVICE;
  return result;
}

// PTX puts an address in brackets.
static Set of_assembly(Analysis *analysis, LLVMValueRef call) {
  size_t length;
  const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
  if (memmem(text, length, "call", strlen("call"))) analysis->followed |= ANYWHERE;
  return of_opaque(analysis, call, ir_is_for_amd(ir_module_of(call)) || memchr(text, '[', length));
}

// The vendors' libm is still a call in a simulator's code. Any other may be printf.
static Set of_call(Analysis *analysis, LLVMValueRef call) {
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call))) return of_assembly(analysis, call);
  LLVMValueRef callee = is_indirect_call(call) ? NULL : ir_callee(call);
  if (callee && !LLVMIsDeclaration(callee)) return of_own_call(analysis, call, callee);
  if (ir_calls(call, "llvm.") || ir_calls(call, "__nv_") || ir_calls(call, "__ocml_"))
    return of_intrinsic(analysis, call);
  const char *name = callee ? ir_name(callee) : "";
  if (strcmp(name, "malloc") != 0 && strcmp(name, "free") != 0) analysis->followed |= ANYWHERE;
  return (Set) { ON_DEVICE };
}

// An index does not change what a pointer points into.
static Set of_step(Analysis *analysis, LLVMValueRef step) {
  LLVMValueRef base = LLVMGetOperand(step, 0);
  return LLVMIsNull(base) ? of_operands(analysis, step) : of_value(analysis, base);
}

static Set of_instruction(Analysis *analysis, LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMAlloca: return of_variable(analysis, instruction);
  case LLVMGetElementPtr: return of_step(analysis, instruction);
  case LLVMLoad: return of_load(analysis, instruction);
  case LLVMCall: return of_call(analysis, instruction);
  case LLVMICmp:
  case LLVMFCmp: return (Set){0};
  case LLVMStore:
    write_at(analysis, of_value(analysis, LLVMGetOperand(instruction, 1)),
             of_value(analysis, LLVMGetOperand(instruction, 0)));
    return (Set){0};
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg: return of_opaque(analysis, instruction, false);
  case LLVMInvoke:
  case LLVMCallBr: analysis->followed |= ANYWHERE; return (Set){0};
  default: return of_operands(analysis, instruction);
  }
}

static void visit(Analysis *analysis, LLVMValueRef function) {
  EACH_INSTRUCTION (instruction, function)
    note(analysis, LLVMIsAReturnInst(instruction) ? function : instruction,
         of_instruction(analysis, instruction));
}

static void analyze(Analysis *analysis, const CallGraph *graph) {
  Values reached = graph_reach(graph, analysis->kernel, INTO_REGIONS);
  do {
    analysis->has_grown = false;
    visit(analysis, analysis->kernel);
    FOR_EACH (function, &reached) {
      if (LLVMIsAFunction(*function)) visit(analysis, *function);
    }
  } while (analysis->has_grown && !(analysis->followed & ANYWHERE));
  VECTOR_FREE(&reached);
}

// As words, of which start_marks.c reads the first.
static void add_record(const Analysis *analysis) {
  const char *name = ir_name(analysis->kernel);
  LLVMValueRef words[2 + MOST_FOLLOWED_POINTERS];
  unsigned count = 0;
  for (unsigned i = 0; i < analysis->candidates.count; i++) {
    const FollowedPointer *pointer = &analysis->candidates.pointers[i];
    if (analysis->followed >> (FIRST_POINTER_BIT + i) & 1)
      words[2 + count++] = ir_int32(pointer->parameter | (uint32_t)pointer->offset << 16);
  }
  words[0] = ir_int32((uint32_t)hash_bytes(0, name, strlen(name)) | 1);
  words[1] = ir_int32(count);
  LLVMValueRef value = LLVMConstArray2(ir_int_type(32), words, 2 + count);
  LLVMValueRef record =
      LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(analysis->kernel), LLVMTypeOf(value),
                                  string_format("%s" REACH_SUFFIX, name), GLOBAL_SPACE);
  LLVMSetInitializer(record, value);
  LLVMSetGlobalConstant(record, true);
  LLVMSetVisibility(record, LLVMProtectedVisibility);
}

static bool has_constant(LLVMValueRef kernel, const char *suffix) {
  return LLVMGetNamedGlobal(LLVMGetGlobalParent(kernel),
                            string_format("%s%s", ir_name(kernel), suffix));
}

// Only OpenMP's kernels have an environment, and take a launch environment first.
void pass_kernel_reach(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  EACH_FUNCTION (kernel, module) {
    if (!is_kernel(kernel) || !LLVMCountParams(kernel) ||
        !has_constant(kernel, KERNEL_ENVIRONMENT_SUFFIX) || has_constant(kernel, REACH_SUFFIX))
      continue;
    Analysis analysis = {kernel, table_new(), table_new(), table_new()};
    analyze(&analysis, &graph);
    if (!(analysis.followed & ANYWHERE)) add_record(&analysis);
    table_free(analysis.outer);
    table_free(analysis.variables);
    table_free(analysis.numbers);
  }
  graph_free(&graph);
}
