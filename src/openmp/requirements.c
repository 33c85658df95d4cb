#include "openmp/requirements.h"

#include "openmp/registry.h"
#include "symbols/source.h"

#include <dlfcn.h>

Error *requirements_check_device(const Device *device) {
  uint32_t required = registry_requirements();
  if (required & REQUIRES_REVERSE_OFFLOAD)
    return error_advise(error_new(ERROR_UNAVAILABLE, "no device supports reverse_offload"),
                        "remove that requires clause");
  if ((required & REQUIRES_UNIFIED_MEMORY) && !device->info.shares_host_memory)
    return error_advise(error_new(ERROR_UNAVAILABLE,
                                  "the program requires unified_shared_memory, and the driver "
                                  "reports that the %s cannot use the host's memory",
                                  device->info.name),
                        "use map clauses instead, or a system with HMM or ATS; "
                        "on an AMD GPU set HSA_XNACK=1");
  return NULL;
}

// The directive leaves no place of its own behind, so the binary's first kernel stands for it.
static Text describe(const Binary *binary) {
  Dl_info file;
  const char *path = dladdr(binary->descriptor, &file) ? file.dli_fname : "a library";
  FOR_EACH (symbol, &binary->symbols) {
    if (symbol->kind == SYMBOL_KERNEL)
      return text_format("%s (with %s)", path, source_kernel_name(symbol->name, NULL).chars);
  }
  FOR_EACH (symbol, &binary->symbols) {
    if (symbol->kind == SYMBOL_VARIABLE)
      return text_format("%s (with the variable '%s')", path, symbol->name);
  }
  return text_format("%s", path);
}

static Error *refuse(const char *clause, const Binary *with, const Binary *without) {
  Error *error = with == without
                     ? error_new(ERROR_INVALID, "only some source files of %s require %s",
                                 describe(with).chars, clause)
                     : error_new(ERROR_INVALID, "%s requires %s, but %s does not",
                                 describe(with).chars, clause, describe(without).chars);
  return error_advise(error, "put the same requires directive in every file that offloads");
}

static Error *check_clause(const Binaries *binaries, uint32_t bit, const char *clause) {
  const Binary *with = NULL, *without = NULL;
  FOR_EACH (binary, binaries) {
    if (!with && ((*binary)->requirements.stated & bit)) with = *binary;
    if (!without && ((*binary)->requirements.omitted & bit)) without = *binary;
  }
  return with && without ? refuse(clause, with, without) : NULL;
}

static Error *check_clauses(const Binaries *binaries) {
  TRY(check_clause(binaries, REQUIRES_UNIFIED_MEMORY, "unified_shared_memory"));
  TRY(check_clause(binaries, REQUIRES_UNIFIED_ADDRESS, "unified_address"));
  return check_clause(binaries, REQUIRES_REVERSE_OFFLOAD, "reverse_offload");
}

Error *requirements_check_agreement(void) {
  Binaries binaries = {0};
  TRY(registry_list(&binaries));
  Error *error = check_clauses(&binaries);
  registry_release_list(&binaries);
  return error;
}
