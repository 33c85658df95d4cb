// Places the variables of a kernel's serial code, of which OpenMP gives each team one copy.
//
//   int n = count(), sum = 0, tile[64];      n     each thread has a copy, since none changes it
//   double work[9];                          tile  in shared memory, or on the heap if that is full
//   prepare(work);                           work  only the main thread has it
//   #pragma omp parallel reduction(+: sum)   sum   the same, since that thread ends the reduction
//     ... = n, sum += ..., tile[me] = ...
#include "passes/analysis/escape.h"
#include "passes/analysis/origins.h"
#include "passes/analysis/races.h"
#include "passes/lower/homes.h"
#include "passes/lower/kernel.h"
#include "passes/lower/results.h"
#include "passes/normalize/regions.h"
#include "passes/pipeline.h"
#include "wire/lowering.h"

typedef enum { IN_EVERY_THREAD, IN_MAIN_THREAD, IN_TEAM } Place;

typedef struct {
  LLVMValueRef value;
  Escape escape;
  ResultKind result;
  Place place;
} Variable;

typedef VECTOR(Variable) Variables;

// A copy for each thread pays if the optimizer can keep it in registers.
enum { LARGEST_COPIED = 1024, LARGEST_COPIED_IF_INDEXED = 64 };

// The pointer that an access writes through, or NULL.
static LLVMValueRef destination_of(LLVMValueRef access) {
  if (LLVMIsAMemIntrinsic(access)) return LLVMGetOperand(access, 0);
  return LLVMIsAStoreInst(access) ? ir_accessed_address(access) : NULL;
}

static bool is_plain(LLVMValueRef access) {
  if (LLVMIsAMemIntrinsic(access)) return true;
  return (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) && !LLVMGetVolatile(access) &&
         LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic;
}

typedef enum { NO_WRITE, OWN_WRITE, DOUBTFUL_WRITE } Write;

static Write write_of(LLVMValueRef access, LLVMValueRef variable) {
  if (!destination_of(access)) return NO_WRITE;
  Origins origins = origins_of(ir_module_of(access), destination_of(access));
  LLVMValueRef object = origins.objects.count == 1 ? *origins.objects.items : NULL;
  VECTOR_FREE(&origins.objects);
  if (object != variable)
    return LLVMIsAAllocaInst(object) || LLVMIsAArgument(object) ? NO_WRITE : DOUBTFUL_WRITE;
  return origins.offset != UNKNOWN_OFFSET || ir_variable_size(variable) <= LARGEST_COPIED_IF_INDEXED
             ? OWN_WRITE
             : DOUBTFUL_WRITE;
}

// Every thread has to be able to repeat each write for itself.
static bool can_be_copied(const Variable *variable) {
  const Escape *escape = &variable->escape;
  if (ir_variable_size(variable->value) > LARGEST_COPIED) return false;
  bool is_raced_for = escape->region_writes.count && variable->result == NO_RESULT;
  FOR_EACH (write, &escape->region_writes) {
    if (is_raced_for && escape->is_read && !always_races(*write, variable->value)) return false;
  }
  FOR_EACH (access, &escape->accesses) {
    Write write = is_plain(*access) ? write_of(*access, variable->value) : DOUBTFUL_WRITE;
    if (write == DOUBTFUL_WRITE || (write == NO_WRITE && is_raced_for)) return false;
  }
  return true;
}

static Place first_place(const Variable *variable, Mode mode) {
  const Escape *escape = &variable->escape;
  if (ir_variable_size(variable->value) > LARGEST_ON_STACK) return IN_TEAM;
  if (mode == SERIAL || (!escape->is_captured && !escape->is_published)) return IN_MAIN_THREAD;
  if (variable->result == RESULT_OF_MAIN_THREAD) return IN_MAIN_THREAD;
  return mode == SPMD && !escape->is_published && can_be_copied(variable) ? IN_EVERY_THREAD
                                                                          : IN_TEAM;
}

// A copy may not be filled from what only the main thread has, nor be pointed at from elsewhere.
static bool stays_copied(const Variable *variable, const Table *copied) {
  FOR_EACH (container, &variable->escape.containers) {
    if (!table_get(copied, *container)) return false;
  }
  FOR_EACH (access, &variable->escape.accesses) {
    if (has_runner(*access, BY_MAIN_THREAD)) return false;
  }
  return true;
}

static void settle_copies(Variables *variables) {
  Table *copied = table_new();
  FOR_EACH (variable, variables) {
    table_set(copied, variable->value, variable->place == IN_EVERY_THREAD);
    if (variable->place != IN_MAIN_THREAD) continue;
    FOR_EACH (access, &variable->escape.accesses) mark_runner(*access, BY_MAIN_THREAD);
  }
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    FOR_EACH (variable, variables) {
      if (variable->place != IN_EVERY_THREAD || stays_copied(variable, copied)) continue;
      variable->place = IN_TEAM;
      table_set(copied, variable->value, false);
      has_changed = true;
    }
  }
  FOR_EACH (variable, variables) {
    if (variable->place != IN_EVERY_THREAD) continue;
    FOR_EACH (access, &variable->escape.accesses) {
      if (write_of(*access, variable->value) == OWN_WRITE) mark_runner(*access, BY_EVERY_THREAD);
    }
    if (variable->result == RESULT_FOR_ALL) result_hand_to_all(variable->value, &variable->escape);
  }
  table_free(copied);
}

// A combined loop's chunks may overlap, unless they write to what the team shares, as lastprivate
// does.
static void order_chunks(LLVMValueRef kernel, const Variables *variables) {
  bool is_needed = false;
  FOR_EACH (variable, variables)
    is_needed |= variable->place == IN_TEAM &&
                 (variable->escape.region_writes.count || variable->escape.is_published);
  EACH_INSTRUCTION (region, kernel)
    if (is_needed && is_region(region))
      LLVMSetOperand(region, REGION_FLAGS, ir_int32(region_flags(region) & ~REGION_IS_CHUNK));
}

// What later steps may add: values that are broadcast, and the runtime's arrays for each thread.
static uint64_t shared_bytes_to_come(LLVMValueRef kernel, const Values *reached) {
  bool hands_on_context = false, keeps_controls = kernel_context(kernel) & CONTEXT_HAS_CONTROLS;
  FOR_EACH (function, reached) {
    if (!LLVMIsAFunction(*function) || LLVMIsDeclaration(*function)) continue;
    hands_on_context |=
        is_address_taken(*function) || LLVMIsFunctionVarArg(LLVMGlobalGetValueType(*function));
    EACH_INSTRUCTION (instruction, *function) keeps_controls |= is_region(instruction);
  }
  if (kernel_mode(kernel) == STATE_MACHINE) return 20 * KIB;
  return KIB / 2 + (hands_on_context ? 4 * KIB : 0) + (keeps_controls ? 8 * KIB : 0);
}

static uint64_t shared_bytes_left(const CallGraph *graph, LLVMValueRef kernel) {
  Values reached = graph_reach(graph, kernel, INTO_REGIONS);
  uint64_t most = ir_is_for_amd(graph->module) ? 64 * KIB : 48 * KIB;
  uint64_t used = shared_bytes_to_come(kernel, &reached);
  FOR_EACH (value, &reached) {
    if (is_shared_variable(*value))
      used += ir_size_of(graph->module, LLVMGlobalGetValueType(*value));
  }
  VECTOR_FREE(&reached);
  return most - MIN(most, used);
}

static int by_size(const void *first, const void *second) {
  uint64_t a = ir_variable_size(((const Variable *)first)->value);
  uint64_t b = ir_variable_size(((const Variable *)second)->value);
  return (a > b) - (a < b);
}

// The smallest come first, so that as many as can be are in shared memory.
static void move_team_variables(const CallGraph *graph, LLVMValueRef kernel, Variables *variables) {
  uint64_t room = shared_bytes_left(graph, kernel);
  VECTOR_SORT(variables, by_size);
  FOR_EACH (variable, variables) {
    if (variable->place != IN_TEAM) continue;
    uint64_t size = ir_variable_size(variable->value), gap = LLVMGetAlignment(variable->value);
    if (fits_in(gap, size, room)) {
      room -= gap + size;
      move_to_shared_memory(variable->value);
    } else {
      move_to_heap(variable->value);
    }
  }
}

// Threads that skip a noreturn call must have somewhere to go, and hints would hold for only one.
static void prepare_for_all_threads(LLVMValueRef kernel) {
  EACH_INSTRUCTION (instruction, kernel) {
    if (LLVMIsAUnreachableInst(instruction))
      LLVMBuildRetVoid(ir_before(instruction));
    else if (!ir_calls(instruction, "llvm.lifetime") && !ir_calls(instruction, "llvm.assume") &&
             !ir_calls(instruction, "llvm.invariant") &&
             !ir_calls(instruction, "llvm.experimental.noalias"))
      continue;
    ir_replace(instruction, LLVMConstNull(ir_pointer_type()));
  }
  ir_merge_returns(kernel);
}

static void place_variables(const CallGraph *graph, LLVMValueRef kernel, Mode mode) {
  if (mode == SPMD) prepare_for_all_threads(kernel);
  bool has_arrays = false;
  EACH_INSTRUCTION (instruction, kernel) has_arrays |= is_variable_array(instruction);
  if (has_arrays) move_arrays_to_heap(kernel);
  Variables variables = {0};
  EACH_INSTRUCTION (instruction, kernel) {
    if (!LLVMIsAAllocaInst(instruction)) continue;
    Variable variable = {instruction};
    if (mode != SERIAL) variable.escape = escape_of(graph, instruction);
    if (mode == SPMD && !variable.escape.is_published)
      variable.result = result_kind(instruction, &variable.escape);
    variable.place = first_place(&variable, mode);
    ir_require(VECTOR_PUSH(&variables, variable));
  }
  if (mode == SPMD) settle_copies(&variables);
  order_chunks(kernel, &variables);
  move_team_variables(graph, kernel, &variables);
  FOR_EACH (variable, &variables) escape_free(&variable->escape);
  VECTOR_FREE(&variables);
}

void pass_team_variables(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  EACH_FUNCTION (function, module)
    if (kernel_mode(function) != NOT_LOWERED)
      place_variables(&graph, function, kernel_mode(function));
  graph_free(&graph);
}
