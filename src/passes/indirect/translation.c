#include "passes/indirect/translation.h"

#include "base/hash.h"
#include "base/text.h"
#include "passes/fortran_library/type_tables.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const char function_routine[] = "__ferry_device_function";
static const char vtable_routine[] = "__ferry_device_vtable";

// The host's compilation of a file and the device's agree on this, and other files' do not.
static uint64_t hash_of_source_path(LLVMModuleRef module) {
  size_t length;
  const char *name = LLVMGetSourceFileName(module, &length);
  char *folder = getcwd(NULL, 0);
  uint64_t hash = hash_bytes(folder ? hash_bytes(0, folder, strlen(folder)) : 0, name, length);
  free(folder);
  return hash;
}

// _ZTV is the C++ ABI's prefix for a vtable, and St and NSt stand for the namespace std.
static bool is_programs_vtable(const char *name) {
  return text_starts_with(name, "_ZTV") && !text_starts_with(name, "_ZTVSt") &&
         !text_starts_with(name, "_ZTVNSt");
}

const char *translation_vtable_symbol(LLVMValueRef global) {
  const char *name = ir_name(global);
  LLVMLinkage linkage = LLVMGetLinkage(global);
  if (!(is_programs_vtable(name) || is_type_table(global)) || LLVMIsDeclaration(global) ||
      linkage == LLVMAvailableExternallyLinkage)
    return NULL;
  if (linkage != LLVMInternalLinkage) return string_format(VTABLE_PREFIX "%s", name);
  return string_format(VTABLE_PREFIX "%s_%" PRIx64, name,
                       hash_of_source_path(LLVMGetGlobalParent(global)));
}

LLVMValueRef translation_export(LLVMModuleRef module, const char *name, LLVMValueRef value) {
  LLVMValueRef global = LLVMGetNamedGlobal(module, name);
  if (global) return global;
  global = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), name, ir_is_for_amd(module));
  LLVMSetInitializer(global, value);
  LLVMSetLinkage(global, LLVMWeakAnyLinkage);
  LLVMSetVisibility(global, LLVMProtectedVisibility);
  return global;
}

bool translation_is_indirect_call(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction)) return false;
  LLVMValueRef callee = LLVMGetCalledValue(instruction);
  return !LLVMIsAConstant(callee) && !LLVMIsAInlineAsm(callee);
}

Values translation_marked_calls(LLVMModuleRef module) {
  Values calls = {0};
  if (!LLVMGetNamedGlobal(module, ROUTINES_SYMBOL)) return calls;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (call, function)
      if (translation_is_indirect_call(call) &&
          LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, CALL_MARK,
                                         strlen(CALL_MARK)))
        values_add(&calls, call);
  return calls;
}

static LLVMValueRef declare_routine(LLVMModuleRef module, const char *name) {
  LLVMValueRef routine = LLVMGetNamedFunction(module, name);
  if (routine) return routine;
  LLVMTypeRef word = ir_int_type(64);
  routine =
      LLVMAddFunction(module, name, LLVMFunctionType(word, (LLVMTypeRef[]){word, word}, 2, 0));
  ir_add_attribute(routine, "nounwind");
  return routine;
}

static LLVMValueRef translate(const char *routine, LLVMValueRef user, LLVMValueRef pointer) {
  LLVMModuleRef module = ir_module_of(user);
  LLVMValueRef variable = translation_export(module, ADDRESS_TABLE_SYMBOL, ir_int64(0));
  LLVMSetExternallyInitialized(variable, true);
  declare_routine(module, routine);
  LLVMTypeRef word = LLVMGlobalGetValueType(variable);
  LLVMBuilderRef builder = ir_before(user);
  LLVMValueRef table = LLVMBuildLoad2(builder, word, variable, "");
  LLVMValueRef address = LLVMBuildPtrToInt(builder, pointer, word, "");
  LLVMValueRef translated = ir_call(builder, word, routine, ARGUMENTS(table, address));
  return LLVMBuildIntToPtr(builder, translated, LLVMTypeOf(pointer), "");
}

LLVMValueRef translation_of_function(LLVMValueRef user, LLVMValueRef function) {
  return translate(function_routine, user, function);
}

LLVMValueRef translation_of_vtable(LLVMValueRef user, LLVMValueRef place) {
  return translate(vtable_routine, user, place);
}

// AMD's variables have an address space of their own, and only there can they be told apart.
static LLVMValueRef unrelated_symbol(LLVMModuleRef module) {
  static const char name[] = "__ferry_unrelated";
  if (!ir_is_for_amd(module)) return declare_routine(module, function_routine);
  if (LLVMGetNamedGlobal(module, name)) return LLVMGetNamedGlobal(module, name);
  LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, ir_int_type(64), name, GLOBAL_SPACE);
  LLVMSetInitializer(variable, ir_int64(0));
  LLVMSetLinkage(variable, LLVMPrivateLinkage);
  return variable;
}

// Only for a known address can the optimizer decide a comparison with an unrelated symbol.
LLVMValueRef translation_unless_known(LLVMValueRef user, LLVMValueRef address,
                                      LLVMValueRef translated) {
  LLVMValueRef unrelated = unrelated_symbol(ir_module_of(user));
  LLVMBuilderRef builder = ir_before(user);
  LLVMValueRef cast = LLVMBuildPointerCast(builder, address, LLVMTypeOf(unrelated), "");
  LLVMValueRef comparison = LLVMBuildICmp(builder, LLVMIntEQ, cast, unrelated, "");
  LLVMValueRef is_known =
      ir_call(builder, LLVMTypeOf(comparison), "llvm.is.constant.i1", ARGUMENTS(comparison));
  return LLVMBuildSelect(builder, is_known, address, translated, "");
}

void translation_declare_pure(LLVMModuleRef module) {
  const char *const names[] = {function_routine, vtable_routine};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    LLVMValueRef routine = LLVMGetNamedFunction(module, names[i]);
    if (!routine) continue;
    ir_add_attribute(routine, "willreturn");
    ir_add_attribute(routine, "memory"); // whose value 0 means none
  }
}

static void find_loads(LLVMValueRef value, Table *seen, Values *loads) {
  if (table_get(seen, value)) return;
  table_set(seen, value, true);
  if (LLVMIsALoadInst(value)) values_add(loads, value);
  if (!LLVMIsAPHINode(value) && !LLVMIsASelectInst(value) && !LLVMIsACastInst(value) &&
      !LLVMIsAFreezeInst(value))
    return;
  for (int i = LLVMIsASelectInst(value) ? 1 : 0; i < LLVMGetNumOperands(value); i++)
    find_loads(LLVMGetOperand(value, i), seen, loads);
}

void translation_find_loads(LLVMValueRef call, Values *loads) {
  Table *seen = table_new();
  find_loads(LLVMGetCalledValue(call), seen, loads);
  table_free(seen);
}

void translation_keep_routines(LLVMModuleRef module) {
  LLVMValueRef routines[] = {declare_routine(module, function_routine),
                             declare_routine(module, vtable_routine)};
  translation_export(module, ROUTINES_SYMBOL,
                     LLVMConstArray2(ir_pointer_type(), routines, COUNT_OF(routines)));
}

bool translation_release(LLVMModuleRef module) {
  LLVMValueRef table = LLVMGetNamedGlobal(module, ADDRESS_TABLE_SYMBOL);
  bool is_unused = !table || !LLVMGetFirstUse(table), has_changed = false;
  EACH_GLOBAL (global, module) {
    const char *name = ir_name(global);
    if (LLVMGetFirstUse(global)) continue;
    if (strcmp(name, ROUTINES_SYMBOL) != 0 &&
        !(is_unused && (global == table || text_starts_with(name, VTABLE_PREFIX))))
      continue;
    LLVMDeleteGlobal(global);
    has_changed = true;
  }
  return has_changed;
}
