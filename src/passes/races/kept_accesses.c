// Keeps the optimizer from hiding a race from the checker, or making one up.
//
// What a region both reads and writes through one pointer becomes volatile. Otherwise a shared
// counter of an inner loop would live in a register, and only its last value would be stored.
//
//   store i32 0, ptr %j; ... load i32, ptr %j   ->   store volatile ...; ... load volatile ...
//
// The program's own volatile reads may be a wait, and are marked so that other threads get a turn.
#include "base/text.h"
#include "passes/pipeline.h"
#include "passes/races/checked.h"
#include "wire/race_marks.h"

#include <string.h>

enum { DEEPEST = 8, READ = 1, WRITTEN = 2 };

// A pointer, as the value that it comes from and the number of loads on the way.
typedef struct {
  LLVMValueRef root;
  unsigned loads;
} Path;

static Path path_of(LLVMValueRef address) {
  Path path = {address};
  while (LLVMIsAGetElementPtrInst(path.root) ||
         (LLVMIsALoadInst(path.root) && path.loads < DEEPEST)) {
    path.loads += LLVMIsALoadInst(path.root) != NULL;
    path.root = LLVMGetOperand(path.root, 0);
  }
  return path;
}

static bool fills_unread_variable(LLVMValueRef store) {
  LLVMValueRef variable = LLVMIsAStoreInst(store) ? LLVMGetOperand(store, 1) : NULL;
  return variable && LLVMIsAAllocaInst(variable) && !LLVMGetNextUse(LLVMGetFirstUse(variable));
}

static bool is_unused_load(LLVMValueRef load) {
  if (!LLVMIsALoadInst(load)) return false;
  EACH_USE (use, load)
    if (!fills_unread_variable(LLVMGetUser(use))) return false;
  return true;
}

// 0 for all but the plain loads and stores that may reach shared memory.
static uintptr_t use_of(LLVMValueRef access, Path *path) {
  if ((!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access)) || ir_is_atomic(access)) return 0;
  if (is_unused_load(access)) return 0;
  *path = path_of(ir_accessed_address(access));
  if (LLVMIsAAllocaInst(path->root) && !path->loads) return 0;
  return LLVMIsALoadInst(access) ? READ : WRITTEN;
}

static void keep_accesses(LLVMValueRef function) {
  Table *uses = table_new(); // two bits for each number of loads
  Path path;
  EACH_INSTRUCTION (access, function) {
    uintptr_t use = use_of(access, &path);
    if (use) table_set(uses, path.root, table_get(uses, path.root) | use << 2 * path.loads);
  }
  EACH_INSTRUCTION (access, function) {
    if (!use_of(access, &path)) continue;
    uintptr_t all_uses = table_get(uses, path.root) >> 2 * path.loads & (READ | WRITTEN);
    // The optimizer would drop the mark of a hidden access that it rewrites.
    if (all_uses == (READ | WRITTEN) || is_hidden_from_sanitizer(access))
      LLVMSetVolatile(access, true);
  }
  table_free(uses);
}

static void mark_polls(LLVMValueRef function) {
  EACH_INSTRUCTION (load, function) {
    if (!LLVMIsALoadInst(load) || !LLVMGetVolatile(load) || ir_is_atomic(load)) continue;
    ir_call(ir_before(load), ir_void_type(), RACE_ATOMIC_HOOK,
            ARGUMENTS(LLVMConstNull(ir_pointer_type()), ir_int64(0), ir_int32(ATOMIC_OBSERVES)));
  }
}

// On a GPU all threads run it before any combines its result with the original.
static void mark_initializer(LLVMValueRef function) {
  ir_call(ir_before(ir_after_variables(function)), ir_void_type(), RACE_REDUCTION_HOOK,
          ARGUMENTS(ir_int32(true)));
  EACH_INSTRUCTION (end, function)
    if (LLVMIsAReturnInst(end))
      ir_call(ir_before(end), ir_void_type(), RACE_REDUCTION_HOOK, ARGUMENTS(ir_int32(false)));
}

// flang loads a reduction's original for the initializer, whether that uses it or not.
static void hide_unused_loads(LLVMValueRef function) {
  EACH_INSTRUCTION (load, function)
    if (is_unused_load(load) && !LLVMGetVolatile(load)) hide_from_sanitizer(load);
}

void pass_kept_accesses(LLVMModuleRef module) {
  if (!is_checked(module)) return;
  bool is_fortran = ir_is_from(module, "flang");
  EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function)) continue;
    // It forbids speculative loads, and flang's code would get it only after the optimizer.
    if (is_fortran) ir_add_attribute(function, "sanitize_address");
    mark_polls(function);
    if (text_starts_with(ir_name(function), ".omp_initializer."))
      mark_initializer(function);
    else if (is_fortran || strstr(ir_name(function), "omp_"))
      keep_accesses(function);
    if (is_fortran) hide_unused_loads(function);
  }
}
