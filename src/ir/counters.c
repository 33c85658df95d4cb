// Lays out the counters that clang has put into one file's GPU code as wire/counters.h says. As
// clang leaves them, NVIDIA's code generator refuses their names and their self-relative pointers,
// and the names of two files' functions collide in one symbol.
#include "wire/counters.h"

#include "base/text.h"
#include "ir/codegen.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Comdat.h>
#include <string.h>

enum { FIELD_NAME_HASH = 0, FIELD_SHAPE_HASH = 1 };
enum { COUNT_COUNTER = 0, COUNT_STEP = 2 }; // arguments of __llvm_profile_instrument_gpu

static const char record_prefix[] = "__profd_", counters_prefix[] = "__profc_";

static LLVMValueRef add_kept(LLVMModuleRef module, const char *prefix, const char *suffix,
                             LLVMValueRef value, Values *kept) {
  LLVMValueRef global = LLVMAddGlobalInAddressSpace(
      module, LLVMTypeOf(value), string_format("%s%s", prefix, suffix), GLOBAL_SPACE);
  LLVMSetInitializer(global, value);
  LLVMSetVisibility(global, LLVMProtectedVisibility);
  LLVMSetAlignment(global, sizeof(uint64_t));
  LLVMSetExternallyInitialized(global, true);
  values_add(kept, LLVMConstPointerCast(global, ir_pointer_type()));
  return global;
}

static bool is_clangs(LLVMValueRef global) {
  const char *name = ir_name(global);
  if (strcmp(name, RAW_VERSION_SYMBOL) == 0) return false;
  return text_starts_with(name, "__prof") || text_starts_with(name, "__llvm_pr");
}

static bool is_not_clangs(LLVMValueRef global) { return !is_clangs(global); }

// Takes clang's variables off the lists of what is used, and puts `kept` on.
static void replace_used_lists(LLVMModuleRef module, Values *kept) {
  EACH_GLOBAL (list, module)
    if (text_starts_with(ir_name(list), "llvm.") && text_ends_with(ir_name(list), ".used"))
      ir_take_used_list(list, is_not_clangs, kept);
  ir_add_used_list(module, "llvm.used", kept);
}

static uint64_t field_of(LLVMValueRef record, unsigned index) {
  return LLVMConstIntGetZExtValue(LLVMGetAggregateElement(LLVMGetInitializer(record), index));
}

typedef struct {
  VECTOR(CountedFunction) records;
  Values counters; // each record's
  uint64_t counter_count;
} Counted;

static Counted find_counted(LLVMModuleRef module) {
  Counted counted = {0};
  EACH_GLOBAL (record, module) {
    if (!text_starts_with(ir_name(record), record_prefix)) continue;
    LLVMValueRef counters = LLVMGetNamedGlobal(
        module, string_format("%s%s", counters_prefix, ir_name(record) + strlen(record_prefix)));
    if (!counters) continue;
    uint64_t count = LLVMGetArrayLength2(LLVMGlobalGetValueType(counters));
    ir_require(VECTOR_PUSH(&counted.records,
                           (CountedFunction){field_of(record, FIELD_NAME_HASH),
                                             field_of(record, FIELD_SHAPE_HASH),
                                             (int64_t)(counted.counter_count * sizeof(uint64_t)),
                                             .counter_count = (uint32_t)count}));
    values_add(&counted.counters, counters);
    counted.counter_count += count;
  }
  return counted;
}

static void move_counters(const Counted *counted, LLVMValueRef block) {
  for (size_t i = 0; i < counted->counters.count; i++) {
    LLVMValueRef old = counted->counters.items[i];
    LLVMValueRef offset = ir_int32((uint64_t)counted->records.items[i].counter_offset);
    LLVMValueRef place =
        LLVMConstInBoundsGEP2(LLVMInt8TypeInContext(ir_context()), block, &offset, 1);
    LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(place, LLVMTypeOf(old)));
  }
}

static void replace_calls(LLVMModuleRef module, const char *name, LLVMValueRef result) {
  Values calls = ir_calls_of(module, name);
  FOR_EACH (call, &calls) {
    if (result) LLVMReplaceAllUsesWith(*call, result);
    LLVMInstructionEraseFromParent(*call);
  }
  free(calls.items);
}

// clang 23 counts through a library on the device, in a sample of the teams. Here every team
// counts, and the second counter, of the times that a whole warp came by, is left out.
static void replace_device_library(LLVMModuleRef module) {
  replace_calls(module, "__llvm_profile_sampling_gpu", ir_int32(1));
  replace_calls(module, "__llvm_profile_register_function", NULL);
  replace_calls(module, "__llvm_profile_register_names_function", NULL);
  Values counts = ir_calls_of(module, "__llvm_profile_instrument_gpu");
  FOR_EACH (call, &counts) {
    LLVMBuildAtomicRMW(ir_before(*call), LLVMAtomicRMWBinOpAdd,
                       LLVMGetOperand(*call, COUNT_COUNTER), LLVMGetOperand(*call, COUNT_STEP),
                       LLVMAtomicOrderingMonotonic, false);
    LLVMInstructionEraseFromParent(*call);
  }
  free(counts.items);
}

static void drop_clangs_variables(LLVMModuleRef module) {
  EACH_GLOBAL (global, module) {
    if (!is_clangs(global) || LLVMIsDeclaration(global)) continue;
    // A record stays if the code writes the warp's size into it.
    LLVMSetInitializer(global, LLVMConstNull(LLVMGlobalGetValueType(global)));
    LLVMSetSection(global, "");
    LLVMSetComdat(global, NULL);
    LLVMSetLinkage(global, LLVMInternalLinkage);
  }
  ir_run_passes(module, "globaldce", NULL);
}

void tool_counters(char **arguments) {
  const char *path = arguments[0], *suffix = arguments[1];
  LLVMModuleRef module = ir_read(path);
  LLVMValueRef names = LLVMGetNamedGlobal(module, "__llvm_prf_nm");
  Counted counted = find_counted(module);
  if (!names || !counted.records.count) return;

  Values kept = {0};
  LLVMTypeRef words = LLVMArrayType2(LLVMInt64TypeInContext(ir_context()), counted.counter_count);
  move_counters(&counted, add_kept(module, COUNTERS_PREFIX, suffix, LLVMConstNull(words), &kept));
  add_kept(module, COUNTED_PREFIX, suffix,
           LLVMConstStringInContext(ir_context(), (const char *)counted.records.items,
                                    counted.records.count * sizeof(CountedFunction), true),
           &kept);
  add_kept(module, COUNTED_NAMES_PREFIX, suffix, LLVMGetInitializer(names), &kept);
  LLVMValueRef version = LLVMGetNamedGlobal(module, RAW_VERSION_SYMBOL);
  if (version) {
    LLVMSetVisibility(version, LLVMProtectedVisibility);
    values_add(&kept, LLVMConstPointerCast(version, ir_pointer_type()));
  }
  replace_device_library(module);
  replace_used_lists(module, &kept);
  drop_clangs_variables(module);
  if (LLVMWriteBitcodeToFile(module, path))
    ir_die(error_new(ERROR_UNAVAILABLE, "cannot write %s", path));
}
