#include "passes/lower/environment.h"

#include "wire/environment.h"

#include <string.h>

// The environment's first field is a struct of these.
enum { MODE_FIELD = 2, MAX_THREADS_FIELD = 4, MAX_TEAMS_FIELD = 6, RECORD_SIZE_FIELD = 7 };

static int64_t field_of(LLVMValueRef environment, unsigned place) {
  LLVMValueRef configuration = LLVMGetAggregateElement(LLVMGetInitializer(environment), 0);
  return LLVMConstIntGetSExtValue(LLVMGetAggregateElement(configuration, place));
}

static LLVMValueRef with_field(LLVMValueRef whole, unsigned place, LLVMValueRef field) {
  unsigned count = LLVMCountStructElementTypes(LLVMTypeOf(whole));
  LLVMValueRef fields[count];
  for (unsigned i = 0; i < count; i++)
    fields[i] = i == place ? field : LLVMGetAggregateElement(whole, i);
  return LLVMConstNamedStruct(LLVMTypeOf(whole), fields, count);
}

static void set_field(LLVMValueRef environment, unsigned place, uint64_t number) {
  LLVMValueRef whole = LLVMGetInitializer(environment), first = LLVMGetAggregateElement(whole, 0);
  LLVMTypeRef type = LLVMStructGetTypeAtIndex(LLVMTypeOf(first), place);
  LLVMSetInitializer(
      environment,
      with_field(whole, 0, with_field(first, place, LLVMConstInt(type, number, false))));
}

LLVMValueRef environment_around(LLVMValueRef function) {
  EACH_INSTRUCTION (instruction, function)
    if (ir_calls(instruction, KERNEL_START))
      return ir_without_casts(LLVMGetOperand(instruction, 0));
  LLVMUseRef use = LLVMGetFirstUse(function);
  if (!use || LLVMGetNextUse(use) || !LLVMIsACallInst(LLVMGetUser(use))) return NULL;
  return environment_around(ir_function_of(LLVMGetUser(use)));
}

LLVMValueRef environment_of(LLVMValueRef kernel) {
  return LLVMGetNamedGlobal(LLVMGetGlobalParent(kernel),
                            string_format("%s" KERNEL_ENVIRONMENT_SUFFIX, ir_name(kernel)));
}

bool environment_says_spmd(LLVMValueRef environment) {
  return (field_of(environment, MODE_FIELD) & (MODE_SPMD | MODE_GENERIC)) == MODE_SPMD;
}

bool environment_says_reduces(LLVMValueRef environment) {
  return field_of(environment, RECORD_SIZE_FIELD) > 0;
}

uint32_t environment_most_threads(LLVMValueRef environment) {
  int64_t most = field_of(environment, MAX_THREADS_FIELD);
  return most > 0 ? (uint32_t)most : MOST_THREADS;
}

void environment_fit_record(LLVMValueRef environment, uint32_t size) {
  if (field_of(environment, RECORD_SIZE_FIELD) < size)
    set_field(environment, RECORD_SIZE_FIELD, size);
}

void environment_bound_teams(LLVMValueRef environment, uint32_t most) {
  if (field_of(environment, MAX_TEAMS_FIELD) <= 0) set_field(environment, MAX_TEAMS_FIELD, most);
}

// The number is the last of the attribute's, as in "128" or "1,256".
static void change_attribute(LLVMValueRef kernel, const char *key, unsigned most) {
  const char *old = ir_string_attribute(kernel, key);
  if (!old) return;
  const char *last = strchr(old, ',') ? strrchr(old, ',') + 1 : old;
  if (most == ANY_THREADS)
    LLVMRemoveStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, key, strlen(key));
  else
    ir_set_string_attribute(kernel, key, string_format("%.*s%u", (int)(last - old), old, most));
}

// clang 19's form of NVIDIA's attribute is !{ptr @kernel, !"maxntidx", i32 128}. One that names no
// kernel counts for nothing.
static void change_annotation(LLVMValueRef kernel, unsigned most) {
  static const char list[] = "nvvm.annotations";
  unsigned count = LLVMGetNamedMetadataNumOperands(LLVMGetGlobalParent(kernel), list), length;
  LLVMValueRef notes[count + 1];
  LLVMGetNamedMetadataOperands(LLVMGetGlobalParent(kernel), list, notes);
  for (unsigned i = 0; i < count; i++) {
    if (LLVMGetMDNodeNumOperands(notes[i]) != 3 || LLVMGetOperand(notes[i], 0) != kernel ||
        strcmp(LLVMGetMDString(LLVMGetOperand(notes[i], 1), &length), "maxntidx") != 0)
      continue;
    if (most == ANY_THREADS)
      LLVMReplaceMDNodeOperandWith(notes[i], 0, NULL);
    else
      LLVMReplaceMDNodeOperandWith(notes[i], 2, LLVMValueAsMetadata(ir_int32(most)));
  }
}

void kernel_change_limit(LLVMValueRef kernel, unsigned most) {
  change_attribute(kernel, "nvvm.maxntid", most);
  change_attribute(kernel, "amdgpu-flat-work-group-size", most);
  change_annotation(kernel, most);
}

void environment_change_limit(LLVMValueRef environment, LLVMValueRef kernel, uint64_t most) {
  most = MIN(most, MOST_THREADS);
  set_field(environment, MAX_THREADS_FIELD, most);
  kernel_change_limit(kernel, most);
}

void environment_allow_threads(LLVMValueRef environment, LLVMValueRef kernel, uint64_t most) {
  enum { AMD_DEFAULT = 256 };
  int64_t unasked = ir_is_for_amd(LLVMGetGlobalParent(kernel)) ? AMD_DEFAULT : USUAL_TEAM_SIZE;
  if (field_of(environment, MAX_THREADS_FIELD) == unasked &&
      (most == ANY_THREADS || most > (uint64_t)unasked))
    environment_change_limit(environment, kernel, most);
}

void environment_set_mode(LLVMValueRef environment, LLVMValueRef kernel, Mode mode) {
  if (mode == SPMD && environment_says_spmd(environment)) return;
  set_field(environment, MODE_FIELD,
            mode == STATE_MACHINE ? MODE_GENERIC : MODE_GENERIC | MODE_SPMD);
  int64_t most = field_of(environment, MAX_THREADS_FIELD);
  if (mode == STATE_MACHINE && most > 0)
    environment_change_limit(environment, kernel,
                             (uint64_t)most +
                                 (ir_is_for_amd(LLVMGetGlobalParent(kernel)) ? 64 : 32));
}
