// Gives each file its own name for a kernel in a function that is local to it. clang names a kernel
// by where it is written, so two files' static functions from one header, or one source compiled
// twice, would both get the code of whichever was linked first.
//
//   @__omp_offloading_803_1f2a4_step_l7   ->   @__omp_offloading_5c1_9be07_step_l7
//
// The host and each device draw the same digits from the host's code for the file.
#include "base/hash.h"
#include "passes/ir.h"
#include "passes/library/host_code.h"
#include "passes/pipeline.h"

#include <string.h>

#define PREFIX "__omp_offloading_"

// The fields of a record in omp_offload.info.
enum { KIND, DEVICE_ID, FILE_ID, PARENT, LINE };

static uint64_t hash_text(uint64_t hash, const char *text) {
  return hash_bytes(hash, text, strlen(text));
}

// No two files of a link export the same functions. For those that export none,
// front_end/agreement.cpp has put a hash of the macros and headers into the module's assembly.
static uint64_t identity_of(LLVMModuleRef host) {
  size_t length;
  uint64_t hash = hash_text(0, LLVMGetSourceFileName(host, &length));
  const char *assembly = LLVMGetModuleInlineAsm(host, &length);
  const char *settings = length ? strstr(assembly, "/* ferry settings") : NULL;
  if (settings) hash = hash_bytes(hash, settings, strcspn(settings, "\n"));
  EACH_FUNCTION (function, host)
    if (LLVMGetLinkage(function) == LLVMExternalLinkage && !LLVMIsDeclaration(function))
      hash += hash_text(0, ir_name(function));
  return hash;
}

static unsigned number_in(LLVMValueRef record, unsigned field) {
  return LLVMConstIntGetZExtValue(LLVMGetOperand(record, field));
}

// The start of the names of the kernels in a local function, or NULL.
static const char *stem_if_local(LLVMModuleRef host, LLVMValueRef record) {
  unsigned length;
  if (number_in(record, KIND) != 0) return NULL;
  const char *name = LLVMGetMDString(LLVMGetOperand(record, PARENT), &length);
  LLVMValueRef parent = LLVMGetNamedFunction(host, name);
  if (!parent || LLVMGetLinkage(parent) != LLVMInternalLinkage) return NULL;
  return string_format(PREFIX "%x_%x_%s_l", number_in(record, DEVICE_ID),
                       number_in(record, FILE_ID), name);
}

// Returns whether `text` has a name with one of the stems. It keeps its length.
static bool respell(char *text, const Table *stems, uint64_t identity) {
  char *name = strstr(text, PREFIX);
  for (char *end = name; end && (end = strstr(end + 1, "_l"));) {
    if (!table_get(stems, LLVMMDStringInContext2(ir_context(), name, end + 2 - name))) continue;
    uint64_t digits = hash_bytes(identity, name, end - name);
    char *digit = name + strlen(PREFIX);
    for (int number = 0; number < 2; number++, digit++)
      for (; *digit != '_'; digit++, digits >>= 4) *digit = "0123456789abcdef"[digits % 16];
    return true;
  }
  return false;
}

static void rename_value(LLVMValueRef value, const Table *stems, uint64_t identity) {
  if (!strstr(ir_name(value), PREFIX)) return;
  char *name = string_format("%s", ir_name(value));
  if (respell(name, stems, identity)) ir_rename(value, name);
  free(name);
}

// An offload entry has the name as text.
static void rewrite_text(LLVMValueRef global, const Table *stems, uint64_t identity) {
  LLVMValueRef old = LLVMGetInitializer(global);
  if (!old || !LLVMIsAConstantDataArray(old) || !LLVMIsConstantString(old)) return;
  size_t size;
  const char *bytes = LLVMGetAsString(old, &size);
  if (size < sizeof PREFIX || memcmp(bytes, PREFIX, strlen(PREFIX)) != 0) return;
  char *text = string_format("%.*s", (int)size, bytes);
  if (respell(text, stems, identity) && strlen(text) + 1 == size)
    LLVMSetInitializer(global, LLVMConstStringInContext(ir_context(), text, size, true));
  free(text);
}

static void rename_kernels(LLVMModuleRef module, LLVMModuleRef host) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, "omp_offload.info");
  LLVMValueRef records[count + 1];
  LLVMGetNamedMetadataOperands(module, "omp_offload.info", records);
  Table *stems = table_new();
  for (unsigned i = 0; i < count; i++) {
    const char *stem = stem_if_local(host, records[i]);
    if (stem) table_set(stems, LLVMMDStringInContext2(ir_context(), stem, strlen(stem)), true);
  }
  uint64_t identity = identity_of(host);
  EACH_FUNCTION (function, module) rename_value(function, stems, identity);
  EACH_GLOBAL (global, module) {
    rename_value(global, stems, identity);
    rewrite_text(global, stems, identity);
  }
  table_free(stems);
}

void pass_kernel_names(LLVMModuleRef module) {
  if (!LLVMGetNamedMetadataNumOperands(module, "omp_offload.info") || !ir_is_from(module, "clang"))
    return;
  LLVMModuleRef host = host_code_read(ir_context(), false);
  rename_kernels(module, host ? host : module);
  if (host) LLVMDisposeModule(host);
}
