// Variables that a GPU has no room for, or cannot set up as they are declared.
#include "passes/check/footprint.h"
#include "passes/check/linkable.h"
#include "symbols/demangle.h"

#include <string.h>

static void refuse_variable(LinkCheck *check, LLVMValueRef variable, const char *cause,
                            const char *remedy) {
  Error *error = error_new(ERROR_INVALID, "'%s' %s", demangle(ir_name(variable)).chars, cause);
  refusals_add(&check->refusals, variable, error_advise(error, "%s", remedy));
}

static bool has_initial_value(const LinkCheck *check, LLVMValueRef variable) {
  LLVMValueRef value = LLVMGetInitializer(variable);
  return value && !LLVMIsUndef(value) && (check->is_amd || !LLVMIsNull(value));
}

static void check_variable(LinkCheck *check, LLVMValueRef variable) {
  if (LLVMIsThreadLocal(variable) && LLVMGetFirstUse(variable))
    refuse_variable(check, variable, "is thread-local, which nothing on a GPU can be",
                    "use a private variable, or an array with an element for each thread");
  if (is_shared_variable(variable) && has_initial_value(check, variable))
    refuse_variable(
        check, variable, "is in a team's shared memory, which cannot have an initial value",
        "declare it with __attribute__((loader_uninitialized)), and assign it in the kernel");
}

enum { OPEN = 1, CLOSED };

// PTX must define a variable before any initial value names it.
static void check_for_cycles(LinkCheck *check, Table *states, LLVMValueRef constant) {
  if (LLVMIsAFunction(constant) || !LLVMIsAConstant(constant) || !LLVMGetNumOperands(constant))
    return;
  if (LLVMIsAGlobalVariable(constant) && table_get(states, constant) == OPEN)
    refuse_variable(check, constant,
                    "has an initial value that leads back to itself, which an NVIDIA GPU lacks",
                    "set the pointer in a target region");
  if (table_get(states, constant) == CLOSED ||
      (LLVMIsAGlobalVariable(constant) && table_get(states, constant)))
    return;
  table_set(states, constant, OPEN);
  for (int i = 0, count = LLVMGetNumOperands(constant); i < count; i++)
    check_for_cycles(check, states, LLVMGetOperand(constant, i));
  table_set(states, constant, CLOSED);
}

static void check_for_ptx(LinkCheck *check) {
  Table *states = table_new();
  EACH_GLOBAL (global, check->module) check_for_cycles(check, states, global);
  table_free(states);
  IR_EACH (LLVMValueRef, alias, LLVMGetFirstGlobalAlias(check->module), LLVMGetNextGlobalAlias) {
    LLVMLinkage linkage = LLVMGetLinkage(alias);
    bool is_strong = linkage == LLVMExternalLinkage || linkage == LLVMInternalLinkage ||
                     linkage == LLVMPrivateLinkage;
    if (!is_strong || !LLVMIsAFunction(ir_without_casts(LLVMAliasGetAliasee(alias))))
      refuse_variable(check, alias,
                      "is a weak alias or one of a variable, which an NVIDIA GPU lacks",
                      "use the name that it stands for");
  }
}

// The largest that any GPU with this kind of name allows.
static size_t most_shared_size(const LinkCheck *check) {
  const char *name = check->processor;
  if (!check->is_amd)
    return text_ends_with(name, "a") || text_ends_with(name, "f") ? 228 * KIB : 48 * KIB;
  return text_starts_with(name, "gfx125")  ? 320 * KIB
         : text_starts_with(name, "gfx95") ? 160 * KIB
                                           : 64 * KIB;
}

// A link for AMD has laid out each kernel's variables by now, unless it is a simulator's.
static void check_shared_size(LinkCheck *check, LLVMValueRef kernel) {
  const char *laid_out = ir_string_attribute(kernel, "amdgpu-lds-size");
  Footprint footprint = footprint_of(check->module, &kernel, !laid_out);
  size_t size = laid_out ? strtoul(laid_out, NULL, 10) : footprint.shared_size;
  footprint_destroy(&footprint);
  if (size <= most_shared_size(check)) return;
  refusals_add(
      &check->refusals, kernel,
      error_advise(error_new(ERROR_INVALID,
                             "the kernel has %zu bytes of shared variables, and the limit is %zu",
                             size, most_shared_size(check)),
                   "make them smaller, or use dynamic shared memory (ompx_dyn_cgroup_mem)"));
}

static size_t most_stack_size(const LinkCheck *check) {
  const char *name = check->processor;
  if (!check->is_amd) return 512 * KIB;
  if (text_starts_with(name, "gfx9")) return 128 * KIB - 16;
  return text_starts_with(name, "gfx10") || text_starts_with(name, "gfx11") ? 256 * KIB : 2 * MIB;
}

static bool has_lifetime(LLVMValueRef allocation) {
  EACH_USE (use, allocation)
    if (ir_calls(LLVMGetUser(use), "llvm.lifetime.")) return true;
  return false;
}

// Locals with limited lifetimes may share their room, so only the largest of them is sure to count.
static void check_frame_size(LinkCheck *check, LLVMValueRef function) {
  size_t lasting = 0, passing = 0;
  LLVMValueRef largest = NULL;
  EACH_IN_BLOCK (local, LLVMGetEntryBasicBlock(function)) {
    if (!LLVMIsAAllocaInst(local) || !LLVMGetFirstUse(local)) continue;
    size_t size = fixed_size_of(local);
    if (has_lifetime(local))
      passing = MAX(passing, size);
    else
      lasting += size;
    if (!largest || size > fixed_size_of(largest)) largest = local;
  }
  if (lasting + passing <= most_stack_size(check)) return;
  refusals_add(
      &check->refusals, largest,
      error_advise(error_new(ERROR_INVALID,
                             "local variables take %zu bytes, and a thread of %s has at most %zu",
                             lasting + passing, gpu_name(check), most_stack_size(check)),
                   "map an array with a part for each thread, or use malloc"));
}

void check_storage(LinkCheck *check) {
  EACH_GLOBAL (global, check->module) check_variable(check, global);
  if (!check->is_amd) check_for_ptx(check);
  EACH_FUNCTION (function, check->module) {
    if (LLVMIsDeclaration(function)) continue;
    if (is_kernel(function)) check_shared_size(check, function);
    check_frame_size(check, function);
  }
}
