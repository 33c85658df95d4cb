#include "toolchain/shims/shims.h"

#include "base/text.h"
#include "command/system.h"
#include "toolchain/shims/assembler.h"
#include "toolchain/shims/gpu_linker.h"
#include "toolchain/shims/linker_wrapper.h"
#include "toolchain/shims/packager.h"

#include <string.h>

static bool names_bitcode(char **arguments) {
  for (char **word = arguments; *word; word++)
    if (text_ends_with(*word, ".cubin") && file_is_bitcode(*word)) return true;
  return false;
}

void shim_run_if_named(const char *name, char **arguments) {
  if (strcmp(name, "llvm-offload-binary") == 0 || strcmp(name, "clang-offload-packager") == 0)
    exit(shim_packager(name, arguments));
  if (strcmp(name, "clang-linker-wrapper") == 0) exit(shim_linker_wrapper(arguments));
  if (strcmp(name, "clang-nvlink-wrapper") == 0 || strcmp(name, "ld.lld") == 0 ||
      (strcmp(name, "nvlink") == 0 && names_bitcode(arguments)))
    exit(shim_gpu_linker(name, arguments));
  if (strcmp(name, "ptxas") == 0) exit(shim_ptxas(arguments));
  if (strcmp(name, "nvlink") == 0) exit(shim_nvlink(arguments));
}
