#include "cli/recipe.h"

#include "base/log.h"
#include "base/options.h"
#include "cli/recipe_amd.h"
#include "cli/recipe_check.h"
#include "cli/recipe_cuda.h"
#include "cli/recipe_pgo.h"
#include "cli/recipe_sim.h"
#include "cli/simulator_link.h"
#include "cli/system.h"
#include "image/image.h"
#include "image/optimizer.h"

#include <string.h>

static Error *check_release(const Recipe *recipe) {
  const char *devices = targets_name(&recipe->targets);
  if (recipe->compiler.release >= OLDEST_FOR_GPUS || strcmp(devices, "cpu") == 0) return NULL;
  return error_advise(error_new(ERROR_UNAVAILABLE, "clang %u cannot build for %s",
                                recipe->compiler.release, devices),
                      "use --for=cpu, or clang %d or later", OLDEST_FOR_GPUS);
}

static Error *check_toolkit(const CommandLine *line, Recipe *recipe) {
  TRY(check_release(recipe));
  TRY(recipe_cuda_check(recipe));
  TRY(recipe_amd_choose(line, recipe));
  TRY(recipe_sim_choose(recipe));
  if (recipe->targets.nvidia.count == recipe->targets.sim) return NULL;
  TRY(error_wrap(toolkit_find(line->cuda_path, &recipe->toolkit), "cannot build for %s",
                 recipe->targets.nvidia.items[0]));
  FOR_EACH (arch, &recipe->targets.nvidia)
    if (!targets_simulate(&recipe->targets, *arch)) TRY(toolkit_check(&recipe->toolkit, *arch));
  return NULL;
}

// Nobody asked for the GPU by name, so the CPU device will do if the tools for it are missing.
static Error *choose_for_this_machine(const CommandLine *line, Recipe *recipe) {
  recipe->targets = targets_of_this_machine();
  TRY(recipe_cuda_replace_cpu(recipe));
  Error *error = check_toolkit(line, recipe);
  if (!error || recipe->grid_language) return error;
  log_error("warning", error, "Building for the CPU device instead.");
  recipe->targets = (Targets){.cpu = true};
  return NULL;
}

static bool mentions(Bytes text, const char *word) {
  return text.size && memmem(text.data, text.size, word, strlen(word));
}

// When clang 22 tracks places, a nowait construct inside a target data region makes it print a
// screenful about its own invalid debug information. That is harmless, but nobody asked for it.
static bool tracking_may_be_noisy(const Compiler *compiler, const CommandLine *line) {
  if (compiler->release != 22) return false;
  FOR_EACH (source, &line->sources) {
    Bytes text = {0};
    error_free(file_map(*source, &text));
    if (mentions(text, "nowait") && mentions(text, "target data")) return true;
  }
  return false;
}

Error *recipe_choose(const CommandLine *line, Language language, Recipe *recipe) {
  // A link with no -O may well be of optimized objects, and those of -O0 are marked to stay so.
  *recipe = (Recipe){.uses_lto = !line->forbids_lto, .optimizes = line->optimization != '0'};
  recipe->host_triple = line->host_triple ? line->host_triple : image_host_triple();
  recipe->grid_language = line->grid_language;
  recipe->omits_host_versions = words_contain(&line->rest, "-fopenmp-offload-mandatory");
  recipe->stand_ins_find_toolkit = !line->cuda_path;
  recipe->embeds_bitcode = words_contain(&line->rest, "-fopenmp-target-jit");
  recipe->debug_kind = words_contain(&line->rest, "-fopenmp-target-debug")
                           ? "-1"
                           : words_last_after(&line->rest, "-fopenmp-target-debug=");
  TRY(compiler_find(line->compiler, language, &recipe->compiler));
  TRY(recipe_pgo_choose(line, language, recipe));
  recipe->tracks_places = !tracking_may_be_noisy(&recipe->compiler, line);
  if ((recipe->checks = line->checks)) return recipe_check_choose(line, recipe);

  if (line->for_list)
    TRY(targets_add(&recipe->targets, line->for_list));
  else if (options.build_for)
    TRY(error_wrap(targets_add(&recipe->targets, options.build_for), "FERRY_FOR"));
  else
    TRY(targets_add(&recipe->targets, words_join(&line->offload_targets, ",")));
  if (!targets_are_empty(&recipe->targets)) return check_toolkit(line, recipe);
  return choose_for_this_machine(line, recipe);
}

void recipe_add_common_flags(const Recipe *recipe, Words *flags) {
  const Words *nvidia = &recipe->targets.nvidia;
  Words triples = {0};
  if (nvidia->count) ADD(&triples, NVPTX);
  if (recipe->targets.amd.count) ADD(&triples, AMDGCN);
  if (recipe->targets.cpu) ADD(&triples, recipe->host_triple);
  ADD(flags, "-fopenmp", string_format("-fopenmp-targets=%s", words_join(&triples, ",")));
  recipe_pgo_add_common_flags(recipe, flags);
  recipe_amd_add_common_flags(recipe, flags);
  recipe_sim_add_common_flags(recipe, flags);
  if (!nvidia->count) return;
  ADD(flags, "-Xopenmp-target=" NVPTX, string_format("--offload-arch=%s", words_join(nvidia, ",")),
      string_format("--cuda-path=%s", recipe->toolkit.folder), "-Wno-unknown-cuda-version");
  // Link-time optimization is what melts the device runtime into the kernels.
  if (recipe->uses_lto) ADD(flags, "-foffload-lto");
}

void recipe_add_optimizer_options(Words *flags, const char *word, const char *prefix) {
  static const char *const settings[] = {GPU_OPTIMIZER_OPTIONS};
  for (size_t i = 0; i < COUNT_OF(settings); i++) {
    if (word) ADD(flags, word);
    ADD(flags, string_format("%s%s", prefix, settings[i]));
  }
}

void recipe_add_scan_flags(const Recipe *recipe, Words *flags) {
  // Clients of the Offload API name its header with its folder or without.
  ADD(flags, string_format("-idirafter%s/include", support_folder()),
      string_format("-idirafter%s/include/offload", support_folder()));
  // For a compiler that has no omp.h of its own: see src/CMakeLists.txt.
  ADD(flags, string_format("-idirafter%s/include/openmp", support_folder()));
  recipe_cuda_add_scan_flags(recipe, flags);
}

const char *recipe_plugin(const Recipe *recipe) {
  return string_format("%s/passes.so", recipe->compiler.support);
}

void recipe_add_compile_flags(const Recipe *recipe, Words *flags) {
  if (recipe->compiler.release >= OLDEST_FOR_GPUS)
    ADD(flags, string_format("-fpass-plugin=%s", recipe_plugin(recipe)));
  if (recipe->omits_host_versions)
    ADD(flags, "-include", string_format("%s/mandatory.h", support_folder()));
  recipe_add_scan_flags(recipe, flags);
  recipe_cuda_add_compile_flags(recipe, flags);
  // Asking for remarks, from a pass that does not exist, makes the compiler pass file names, lines
  // and variable names to the runtime as -g would, with no debug information in the output.
  if (recipe->tracks_places) ADD(flags, "-Rpass=ferry-source-places");
  if (!recipe->targets.nvidia.count && !recipe->targets.amd.count) return;
  recipe_amd_add_compile_flags(recipe, flags);
  // A plain -mllvm would reach the CPU device's linker too, which does not know it.
  recipe_add_optimizer_options(flags, "-Xclang=-mllvm", "-Xclang=");
  if (recipe->targets.nvidia.count && !recipe->uses_lto)
    ADD(flags,
        string_format("--libomptarget-nvptx-bc-path=%s/nvptx/empty.bc", recipe->compiler.support));
}

void recipe_add_link_passes(const Recipe *recipe, const char *triple, Words *flags) {
  const char *pipeline = recipe->optimizes ? "ferry-link" : "ferry-link-unoptimized";
  const char *load = string_format("-load-pass-plugin=%s", recipe_plugin(recipe));
  if (recipe->compiler.release < 22) {
    ADD(flags, "-Xlinker", string_format("--offload-opt=%s", load), "-Xlinker",
        string_format("--offload-opt=-passes=%s", pipeline));
    return;
  }
  const char *to_linker = string_format("-Xoffload-linker-%s", triple);
  ADD(flags, to_linker, string_format(strcmp(triple, NVPTX) ? "-%s" : "--plugin-opt=%s", load),
      to_linker, string_format("--lto-newpm-passes=%s", pipeline));
}

static void add_nvptx_link_flags(const Recipe *recipe, Words *flags) {
  recipe_add_link_passes(recipe, NVPTX, flags);
  if (recipe->compiler.release < 22) {
    recipe_add_optimizer_options(flags, NULL, "-Wl,--offload-opt=");
    if (recipe->stand_ins_find_toolkit && !recipe->targets.sim && !recipe->targets.sim64)
      ADD(flags, "-Xlinker",
          string_format("--device-linker=" NVPTX "=-B%s/assembler/bin", support_folder()),
          "-Xlinker", "--device-linker=" NVPTX "=-Wl," SIMULATOR_NOTED_FLAG,
          "-Wl,--device-linker=" NVPTX "=-Xlinker", "-Xlinker",
          string_format("--device-linker=" NVPTX "=" SIMULATOR_TOOLS_FLAG "%s",
                        recipe->compiler.tools));
    return;
  }
  ADD(flags, "-Xoffload-linker-" NVPTX, string_format("-L%s/nvptx", recipe->compiler.support));
  recipe_add_optimizer_options(flags, "-Xoffload-linker-" NVPTX, "--plugin-opt=");
  if (recipe->stand_ins_find_toolkit)
    ADD(flags, "-Xoffload-linker-" NVPTX,
        string_format("--cuda-path=%s/assembler", support_folder()));
}

void recipe_add_link_flags(const Recipe *recipe, Words *flags) {
  ADD(flags, string_format("-L%s", support_folder()),
      string_format("-L%s", recipe->compiler.support), "-Xlinker", "-rpath", "-Xlinker",
      library_folder());
  // See host_imports_init_allocator.
  ADD(flags, "-Wl,--wrap=omp_init_allocator");
  if (recipe->targets.nvidia.count) add_nvptx_link_flags(recipe, flags);
  // Only lld can stop at bitcode.
  if (recipe->embeds_bitcode && recipe->targets.cpu && recipe->compiler.release >= 22)
    ADD(flags, "-Xlinker", string_format("--device-compiler=%s=-fuse-ld=lld", recipe->host_triple));
  recipe_amd_add_link_flags(recipe, flags);
  recipe_sim_add_link_flags(recipe, flags);
  recipe_pgo_add_link_flags(recipe, flags);
  if (recipe->checks) ADD(flags, "-lferry-hooks");
}

// clang reduces a complex number or a struct with calls into libatomic, and does not link it.
void recipe_add_last_link_flags(Words *flags) {
  ADD(flags, "-Wl,--push-state,--as-needed", "-latomic", "-Wl,--pop-state");
}
