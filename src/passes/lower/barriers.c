// A forward analysis of what has been done since the last barrier. Memory is told apart by bits:
// one for all of global memory, and one for each shared variable, as far as they go round.
#include "passes/lower/barriers.h"

#include "passes/analysis/origins.h"
#include "passes/lower/kernel.h"
#include "passes/normalize/regions.h"
#include "wire/lowering.h"

#include <string.h>

typedef uint64_t Memory;

// The program's is all but the variables of broadcasts, which have the upper half.
static const Memory GLOBAL_MEMORY = 1, PROGRAM_MEMORY = UINT32_MAX;

typedef struct {
  Memory read_by_all, read_by_main, written_by_main;
  uint32_t runs_region, runs_chunk;
} Effects;

typedef struct {
  Slice *slice;
  Table *bits;    // of shared variables
  unsigned count; // of those
  Table *numbers; // of blocks, from 1
  Effects *on_entry;
} Analysis;

static Memory memory_of_object(Analysis *analysis, LLVMValueRef object) {
  if (LLVMIsAAllocaInst(object)) return 0;
  if (LLVMIsAArgument(object)) return GLOBAL_MEMORY;
  if (!LLVMIsAGlobalVariable(object)) return PROGRAM_MEMORY;
  if (LLVMIsGlobalConstant(object)) return 0;
  if (!is_shared_variable(object)) return GLOBAL_MEMORY;
  if (!table_get(analysis->bits, object)) {
    unsigned bit = 1 + analysis->count++ % 31 + (is_broadcast_variable(object) ? 32 : 0);
    table_set(analysis->bits, object, (Memory)1 << bit);
  }
  return table_get(analysis->bits, object);
}

static Memory memory_at(Analysis *analysis, LLVMValueRef access, LLVMValueRef address) {
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == CONSTANT_SPACE) return 0;
  Origins origins = origins_of(ir_module_of(access), address);
  Memory memory = 0;
  FOR_EACH (object, &origins.objects) memory |= memory_of_object(analysis, *object);
  VECTOR_FREE(&origins.objects);
  return memory;
}

static Effects effects_of(Analysis *analysis, LLVMValueRef instruction) {
  if (is_region(instruction)) {
    bool is_chunk = region_flags(instruction) & REGION_IS_CHUNK;
    return (Effects){.runs_region = !is_chunk, .runs_chunk = is_chunk};
  }
  Memory read = ir_may_read(instruction) ? PROGRAM_MEMORY : 0;
  Memory written = ir_may_write(instruction) ? PROGRAM_MEMORY : 0;
  if (LLVMIsAMemIntrinsic(instruction)) {
    written = memory_at(analysis, instruction, LLVMGetOperand(instruction, 0));
    read = read ? memory_at(analysis, instruction, LLVMGetOperand(instruction, 1)) : 0;
  } else if (LLVMIsALoadInst(instruction) && !written) {
    read = memory_at(analysis, instruction, ir_accessed_address(instruction));
  } else if (LLVMIsAStoreInst(instruction) && !read) {
    written = memory_at(analysis, instruction, ir_accessed_address(instruction));
  }
  if (is_needed(analysis->slice, instruction)) return (Effects){.read_by_all = read};
  return (Effects){.read_by_main = read, .written_by_main = written};
}

static Effects joined(Effects a, Effects b) {
  return (Effects){a.read_by_all | b.read_by_all, a.read_by_main | b.read_by_main,
                   a.written_by_main | b.written_by_main, a.runs_region | b.runs_region,
                   a.runs_chunk | b.runs_chunk};
}

static bool touches_program_memory(Effects effects) {
  return (effects.read_by_all | effects.read_by_main | effects.written_by_main) & PROGRAM_MEMORY;
}

static bool conflicts_one_way(Effects a, Effects b) {
  return (a.read_by_all & b.written_by_main) ||
         ((a.runs_region || a.runs_chunk) && (touches_program_memory(b) || b.runs_region));
}

static bool conflict(Effects a, Effects b) {
  return conflicts_one_way(a, b) || conflicts_one_way(b, a);
}

static void add_effects_from(Analysis *analysis, LLVMBasicBlockRef block, Table *seen,
                             Effects *effects) {
  if (!is_main_block(analysis->slice, block) || table_get(seen, block)) return;
  table_set(seen, block, true);
  EACH_IN_BLOCK (instruction, block) *effects = joined(*effects, effects_of(analysis, instruction));
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++)
    add_effects_from(analysis, LLVMGetSuccessor(branch, way), seen, effects);
}

// No barrier can stand in the main thread's blocks, so the branch to them has all their effects.
static Effects effects_of_step(Analysis *analysis, LLVMValueRef instruction) {
  if (!ir_is_jump(instruction)) return effects_of(analysis, instruction);
  Effects effects = {0};
  Table *seen = table_new();
  add_effects_from(analysis, LLVMGetSuccessor(instruction, 0), seen, &effects);
  table_free(seen);
  return effects;
}

static Effects *on_entry_of(const Analysis *analysis, LLVMBasicBlockRef block) {
  return &analysis->on_entry[table_get(analysis->numbers, block)];
}

// Returns what is unfinished at the block's end.
static Effects run_through(Analysis *analysis, LLVMBasicBlockRef block, bool adds_barriers) {
  Effects unfinished = *on_entry_of(analysis, block);
  if (is_main_block(analysis->slice, block)) return unfinished;
  EACH_IN_BLOCK (instruction, block) {
    Effects next = effects_of_step(analysis, instruction);
    bool needs_barrier = conflict(unfinished, next);
    unfinished = needs_barrier ? next : joined(unfinished, next);
    if (needs_barrier && adds_barriers)
      table_set(analysis->slice->needed,
                ir_call(ir_before(instruction), ir_void_type(), "__ferry_sync_block", NULL, 0),
                true);
  }
  return unfinished;
}

static bool pass_on(Analysis *analysis, LLVMBasicBlockRef block) {
  Effects unfinished = run_through(analysis, block, false);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  bool has_changed = false;
  for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++) {
    Effects *known = on_entry_of(analysis, LLVMGetSuccessor(branch, way));
    Effects more = joined(*known, unfinished);
    has_changed |= memcmp(known, &more, sizeof more) != 0;
    *known = more;
  }
  return has_changed;
}

void barriers_add(LLVMValueRef kernel, Slice *slice) {
  Analysis analysis = {slice, table_new(), 0, table_new(),
                       calloc(LLVMCountBasicBlocks(kernel) + 1, sizeof(Effects))};
  if (!analysis.on_entry) ir_die(error_out_of_host_memory());
  size_t number = 0;
  EACH_BLOCK (block, kernel) table_set(analysis.numbers, block, ++number);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    EACH_BLOCK (block, kernel) has_changed |= pass_on(&analysis, block);
  }
  EACH_BLOCK (block, kernel) run_through(&analysis, block, true);
  table_free(analysis.bits);
  table_free(analysis.numbers);
  free(analysis.on_entry);
}
