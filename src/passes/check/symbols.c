// Functions and variables that device code uses, and that nothing in the link defines.
#include "passes/check/footprint.h"
#include "passes/check/fortran_names.h"
#include "passes/check/linkable.h"
#include "symbols/demangle.h"
#include "wire/simulator_arch.h"

#include <dlfcn.h>
#include <string.h>

#define STARTS_WITH_ANY(name, ...) starts_with_any(name, (const char *const[]){__VA_ARGS__, NULL})

static bool starts_with_any(const char *name, const char *const *prefixes) {
  while (*prefixes && !text_starts_with(name, *prefixes)) prefixes++;
  return *prefixes;
}

bool is_vendor_function(const char *name) {
  return STARTS_WITH_ANY(name, "__nv_", "__ocml_", "__ockl_", "__oclc_");
}

static bool comes_from_the_driver(const char *name) {
  static const char *const names[] = {"malloc", "free", "vprintf", "__assertfail"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strcmp(name, names[i]) == 0) return true;
  return false;
}

// A weak symbol becomes null, and a shared variable that is only declared is the dynamic one. For
// the processors that the simulators are compiled as, ferry-ir knows the vendors' functions.
static bool is_provided_later(const LinkCheck *check, LLVMValueRef symbol) {
  const char *name = ir_name(symbol);
  if (LLVMGetLinkage(symbol) == LLVMExternalWeakLinkage || is_shared_variable(symbol)) return true;
  if (text_starts_with(name, "llvm.")) return true;
  if (is_vendor_function(name))
    return strcmp(check->processor, check->is_amd ? SIM64_ARCH : SIM_ARCH) == 0;
  if (check->is_amd)
    return STARTS_WITH_ANY(name, "__start_", "__stop_", "__init_array_", "__fini_array_");
  return comes_from_the_driver(name) || text_starts_with(name, "__nvvm_reflect");
}

// The linker runs with these libraries itself, so it can ask them.
static bool is_in_host_library(const char *soname, const char *name) {
  void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return false;
  bool is_there = dlsym(library, name);
  dlclose(library);
  return is_there;
}

// NULL if `name` seems to be the program's own.
static const char *library_of(const char *name) {
  if (STARTS_WITH_ANY(name, "__kmpc_", "omp_", "ompx_")) return "OpenMP's runtime";
  if (text_starts_with(name, "__atomic_")) return "libatomic";
  if (is_in_host_library("libm.so.6", name)) return "the C library"; // which libm depends on
  if (is_in_host_library("libstdc++.so.6", name) ||
      STARTS_WITH_ANY(name, "_ZSt", "_ZNSt", "_ZNKSt"))
    return "the C++ library";
  return NULL;
}

// The fault is in the installation, so the program's line comes second.
static Error *missing_from_vendor(const LinkCheck *check, LLVMValueRef symbol) {
  const char *name = ir_name(symbol);
  Text place = refusals_place_of(symbol);
  if (!check->is_amd)
    return error_advise(error_new(ERROR_UNAVAILABLE,
                                  "device code uses %s, which no libdevice has provided (%s)", name,
                                  place.chars),
                        "check that the CUDA toolkit has this function, and compile again");
  name += strlen("__ocml_");
  const char *type = strrchr(name, '_');
  size_t length = type && type[1] == 'f' ? (size_t)(type - name) : strlen(name);
  return error_advise(error_new(ERROR_UNAVAILABLE,
                                "device code uses %.*s, which an AMD GPU gets from ROCm's device "
                                "libraries, and it was compiled without them (%s)",
                                (int)length, name, place.chars),
                      "install rocm-device-libs in a release that knows this GPU, set ROCM_PATH if "
                      "`ferry info` does not find it, and compile again");
}

static Error *undefined(LLVMValueRef symbol) {
  const char *name = ir_name(symbol), *library = library_of(name);
  Error *error =
      error_new(ERROR_INVALID, "undefined reference to '%s' in device code", demangle(name).chars);
  if (library)
    return error_advise(error,
                        "that part of %s does not exist on a GPU, so use it outside the target "
                        "region, or define your own under `declare target`",
                        library);
  return error_advise(error,
                      "put its definition under `declare target`, and link that object; if it is "
                      "in a shared library, whose device code stays its own, link a static archive "
                      "instead");
}

// NVIDIA's linker forgives a function that nothing can call.
static Footprint what_is_linked(const LinkCheck *check) {
  Values roots = {0};
  EACH_FUNCTION (function, check->module)
    if (!LLVMIsDeclaration(function) && (check->is_amd || is_kernel(function)))
      values_add(&roots, function);
  EACH_GLOBAL (global, check->module)
    if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMAppendingLinkage)
      values_add(&roots, global);
  values_add(&roots, LLVMGetNamedGlobal(check->module, "llvm.global_ctors"));
  values_add(&roots, LLVMGetNamedGlobal(check->module, "llvm.global_dtors"));
  Footprint footprint = footprint_of(check->module, roots.items, roots.count);
  VECTOR_FREE(&roots);
  return footprint;
}

static void check_symbol(LinkCheck *check, const Footprint *linked, LLVMValueRef symbol) {
  if (!LLVMIsDeclaration(symbol) || !table_get(linked->reached, symbol)) return;
  if (is_provided_later(check, symbol)) return;
  const char *name = ir_name(symbol);
  if (is_vendor_function(name)) {
    refusals_add(&check->refusals, NULL, missing_from_vendor(check, symbol));
    return;
  }
  Error *error = text_starts_with(name, "_Fortran") ? fortran_refusal(name) : undefined(symbol);
  if (error) refusals_add(&check->refusals, symbol, error);
}

void check_symbols(LinkCheck *check) {
  Footprint linked = what_is_linked(check);
  EACH_FUNCTION (function, check->module) check_symbol(check, &linked, function);
  EACH_GLOBAL (global, check->module) check_symbol(check, &linked, global);
  footprint_destroy(&linked);
}
