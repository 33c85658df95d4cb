#include "cli/recipe_check.h"

#include "base/log.h"

#include <string.h>

// With these the address sanitizer's pass does nothing but call a function before each access: see
// probe/hooks.c. The thread sanitizer's would skip long doubles and vectors of over 16 bytes, and
// its hooks' names cannot be changed.
const char *const recipe_check_pass_options[] = {
    "-asan-instrumentation-with-call-threshold=0",
    "-asan-memory-access-callback-prefix=__ferry_",
    "-asan-kernel-mem-intrinsic-prefix",
    "-asan-stack=0",
    "-asan-globals=0",
    "-asan-opt=0",
    "-asan-use-stack-safety=0",
    NULL,
};

Error *recipe_check_choose(const CommandLine *line, Recipe *recipe) {
  FOR_EACH (word, &line->rest) {
    if (is_one_of(*word, "-fsanitize=*address* -fsanitize=*thread* -fsanitize=*memory*"))
      return error_advise(error_new(ERROR_INVALID, "--check cannot be combined with %s", *word),
                          "build the program once for each");
  }
  if (recipe->grid_language)
    return error_advise(error_new(ERROR_INVALID, "--check cannot instrument CUDA or HIP"),
                        "leave it out; `ferry check` still finds what the runtime's events show");
  Targets asked = {0};
  if (line->for_list) TRY(targets_add(&asked, line->for_list));
  if (line->for_list && strcmp(targets_name(&asked), "cpu") != 0)
    log_line("warning: --check builds for the CPU device alone, not for %s.", targets_name(&asked));
  recipe->targets = (Targets){.cpu = true};
  return NULL;
}

static void add_for_llvm(Words *flags, const char *option) {
  ADD(flags, "-Xclang", "-mllvm", "-Xclang", option);
}

// A vector may span elements that the source never reads, and a fortified memcpy is a call of the
// library's. Variables that shared a place on the stack would inherit each other's states.
void recipe_check_add_last_flags(const Recipe *recipe, Words *flags) {
  if (!recipe->checks) return;
  ADD(flags, "--start-no-unused-arguments", "-g", "-fstandalone-debug", "-gno-split-dwarf",
      "-fno-lto", "-fno-offload-lto", "-fno-vectorize", "-fno-slp-vectorize", "-Wno-pass-failed",
      "-U_FORTIFY_SOURCE", "-fsanitize=kernel-address");
  add_for_llvm(flags, "-no-stack-coloring");
  for (const char *const *option = recipe_check_pass_options; *option; option++)
    add_for_llvm(flags, *option);
  ADD(flags, "--end-no-unused-arguments");
}
