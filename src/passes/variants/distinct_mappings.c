// Gives a kernel a variant for arguments that point at different mappings, with what `__restrict__`
// and `const` give a CUDA kernel: loads pass stores, and sums stay in registers.
//
//   store %x, ptr %out[i]          call @__ferry_distinct(accessed, written)
//   %y = load ptr %in[i]      ->   store %x, ptr %out[i], !alias.scope !{out}, !noalias !{in}
//                                  %y = load ptr %in[i], !alias.scope !{in}, ..., !invariant.load
//
// Scopes speak only of the accesses that carry them. Unlike `noalias` on a parameter, they promise
// nothing of a barrier, a call, or a pointer that was loaded from memory.
#include "base/text.h"
#include "passes/pipeline.h"
#include "passes/variants/accesses.h"
#include "passes/variants/variant.h"
#include "passes/variants/variant_bridge.h"

#include <string.h>

typedef struct {
  const Table *accesses; // from an instruction to its plain Access
  Table *pending;        // from a block to the parameters that may have been stored to before it
} Search;

// Whether, from `block` on, a load follows a store through another parameter with no barrier
// between.
static bool finds_held_up_load(Search *search, LLVMBasicBlockRef block, ParameterSet stored) {
  enum { VISITED = 1 };
  ParameterSet known = table_get(search->pending, block);
  if ((known | stored | VISITED) == known) return false;
  table_set(search->pending, block, known | stored | VISITED);
  EACH_IN_BLOCK (instruction, block) {
    const Access *access = (const Access *)table_get(search->accesses, instruction);
    if (ir_calls(instruction, "llvm.nvvm.bar")) stored = 0;
    if (access && LLVMIsAStoreInst(instruction))
      stored |= access->parameters;
    else if (access && (stored & ~access->parameters))
      return true;
  }
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++)
    if (finds_held_up_load(search, LLVMGetSuccessor(branch, way), stored)) return true;
  return false;
}

static bool would_gain(LLVMValueRef kernel) {
  Accesses accesses = accesses_of(kernel);
  Table *plain = table_new();
  FOR_EACH (access, &accesses.list) {
    if (access->is_plain) table_set(plain, access->instruction, (uintptr_t)access);
  }
  Search search = {plain, table_new()};
  bool gains = finds_held_up_load(&search, LLVMGetEntryBasicBlock(kernel), 0);
  table_free(search.pending);
  table_free(plain);
  VECTOR_FREE(&accesses.list);
  return gains;
}

static LLVMMetadataRef named_node(const char *name, LLVMMetadataRef domain) {
  LLVMMetadataRef fields[] = {LLVMMDStringInContext2(ir_context(), name, strlen(name)), domain};
  return LLVMMDNodeInContext2(ir_context(), fields, domain ? 2 : 1);
}

static void add_scopes(LLVMValueRef instruction, const char *kind, ParameterSet parameters) {
  LLVMMetadataRef domain = named_node("mappings", NULL), scopes[64];
  size_t count = 0;
  for (unsigned place = 0; place < COUNT_OF(scopes); place++)
    if (parameters >> place & 1)
      scopes[count++] = named_node(text_format("mapping %u", place).chars, domain);
  ir_extend_metadata(instruction, ir_metadata_kind(kind),
                     LLVMMDNodeInContext2(ir_context(), scopes, count));
}

static void promise(LLVMValueRef variant) {
  Accesses accesses = accesses_of(variant);
  ir_call(ir_before(ir_after_variables(variant)), ir_void_type(), DISTINCT_CALL,
          ARGUMENTS(ir_int64(accesses.accessed), ir_int64(accesses.written)));
  FOR_EACH (access, &accesses.list) {
    if (!access->is_plain) continue;
    add_scopes(access->instruction, "alias.scope", access->parameters);
    add_scopes(access->instruction, "noalias", accesses.accessed & ~access->parameters);
    if (!accesses.has_unknown_writes && !(access->parameters & accesses.written))
      add_scopes(access->instruction, "invariant.load", 0);
  }
  VECTOR_FREE(&accesses.list);
}

void pass_distinct_mappings(LLVMModuleRef module) {
  Values versions = fastest_versions(module);
  FOR_EACH (version, &versions) {
    if (would_gain(*version)) promise(variant_for_pointers(*version));
  }
  VECTOR_FREE(&versions);
}
