#include "cli/recipe_sim.h"

#include "cli/recipe_amd.h"
#include "cli/simulator_link.h"
#include "cli/system.h"

static bool simulates(const Targets *targets) { return targets->sim || targets->sim64; }
static bool has_real_nvidia(const Targets *targets) { return targets->nvidia.count > targets->sim; }
static bool has_real_amd(const Targets *targets) { return targets->amd.count > targets->sim64; }

Error *recipe_sim_choose(Recipe *recipe) {
  const Targets *targets = &recipe->targets;
  if (!simulates(targets)) return NULL;
  if (!file_exists(string_format("%s/ferry-ir", support_folder())))
    return error_advise(error_new(ERROR_UNAVAILABLE, "Ferry was built without its simulators"),
                        "install llvm-22-dev and clang-22 (`make deps` does), and build it again");
  if (targets->sim && !has_real_nvidia(targets))
    recipe->toolkit.folder = string_format("%s/simulator/toolkit", support_folder());
  if (!has_real_amd(targets)) recipe->rocm.bitcode = NULL;
  return NULL;
}

// The vendors' libm is written in a GPU's own instructions, so its functions have to stay calls.
void recipe_sim_add_common_flags(const Recipe *recipe, Words *flags) {
  if (recipe->targets.sim && has_real_nvidia(&recipe->targets))
    ADD(flags, "-Xarch_" SIM_ARCH, "-nogpulib");
  if (recipe->targets.sim64 && recipe->rocm.bitcode) ADD(flags, "-Xarch_" SIM64_ARCH, "-nogpulib");
}

// The device link is a run of clang, to which the two releases pass flags under different names.
void recipe_sim_stand_in_for_linker(const Recipe *recipe, const char *triple, Words *flags) {
  bool links_itself = recipe->compiler.release < 22;
  Words words = {0};
  ADD(&words, string_format("-B%s/simulator/linker", support_folder()), "-Xlinker",
      string_format(SIMULATOR_TOOLS_FLAG "%s", recipe->compiler.tools));
  if (recipe->optimizes) ADD(&words, "-Wl," SIMULATOR_OPTIMIZE_FLAG);
  if (links_itself)
    ADD(&words, "-Wl," SIMULATOR_LINKED_FLAG, "-flto", "-nogpulib", "-Xclang=-disable-llvm-passes");
  FOR_EACH (word, &words)
    ADD(flags, "-Xlinker",
        string_format("--device-%s=%s=%s", links_itself ? "linker" : "compiler", triple, *word));
}

// The simulator needs every file as IR, so a build without LTO becomes one whose link does not
// optimize.
static void keep_files_apart(const Recipe *recipe, Words *flags) {
  if (recipe->compiler.release >= 22)
    ADD(flags, "-Xlinker", "--device-linker=" NVPTX "=--lto-newpm-passes=globaldce");
  else if (!recipe->targets.amd.count)
    ADD(flags, "-Wl,--offload-opt=-passes=globaldce");
}

void recipe_sim_add_link_flags(const Recipe *recipe, Words *flags) {
  const Targets *targets = &recipe->targets;
  if (!simulates(targets)) return;
  // clang 19's linker wrapper would otherwise go all the way to the GPU's code by itself.
  if (recipe->compiler.release < 22) ADD(flags, "-Wl,--clang-backend");
  if (targets->sim) recipe_sim_stand_in_for_linker(recipe, NVPTX, flags);
  if (targets->sim64) recipe_sim_stand_in_for_linker(recipe, AMDGCN, flags);
  if (targets->sim && !recipe->uses_lto && !has_real_nvidia(targets))
    keep_files_apart(recipe, flags);
}

void recipe_sim_add_last_flags(const Recipe *recipe, Words *flags) {
  // clang 19 would embed the GPU's bitcode without running the device link that simulates it.
  if (recipe->embeds_bitcode && simulates(&recipe->targets) && recipe->compiler.release < 22)
    ADD(flags, "-fno-openmp-target-jit");
  if (recipe->targets.sim && !recipe->uses_lto) ADD(flags, "-foffload-lto");
}
