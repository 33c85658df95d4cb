#include "cli/recipe_cuda.h"

#include "cli/system.h"

enum { OLDEST_FOR_GRID_LANGUAGES = 22 };

Error *recipe_cuda_replace_cpu(Recipe *recipe) {
  if (!recipe->grid_language || !recipe->targets.cpu) return NULL;
  recipe->targets = (Targets){0};
  return targets_add(&recipe->targets, recipe->grid_language == GRID_HIP ? "sim64" : "sim");
}

Error *recipe_cuda_check(const Recipe *recipe) {
  if (!recipe->grid_language) return NULL;
  const Targets *targets = &recipe->targets;
  bool is_hip = recipe->grid_language == GRID_HIP;
  const char *language = is_hip ? "HIP" : "CUDA";
  if (recipe->compiler.release < OLDEST_FOR_GRID_LANGUAGES)
    return error_advise(error_new(ERROR_UNAVAILABLE, "clang %u cannot build %s for Ferry",
                                  recipe->compiler.release, language),
                        "use clang %d", OLDEST_FOR_GRID_LANGUAGES);
  if (!targets->cpu && !(is_hip ? targets->nvidia.count : targets->amd.count)) return NULL;
  return error_advise(
      error_new(ERROR_INVALID, "%s cannot be built for %s", language, targets_name(targets)),
      "name only %s in --for", is_hip ? "AMD GPUs or sim64" : "NVIDIA GPUs or sim");
}

// With -foffload-via-llvm the driver packs device code as it does OpenMP's. Each compilation is
// told the opposite, since it would copy a kernel's arguments into a struct with the wrong
// alignment. The usual stubs pass each argument's address instead, to
// include/cuda/ferry_cuda/launch.h.
void recipe_cuda_add_scan_flags(const Recipe *recipe, Words *flags) {
  if (!recipe->grid_language) return;
  const Words *gpus =
      recipe->grid_language == GRID_HIP ? &recipe->targets.amd : &recipe->targets.nvidia;
  ADD(flags, "-foffload-via-llvm", "-Xarch_host", "-fno-offload-via-llvm", "-Xarch_device",
      "-fno-offload-via-llvm", "-nogpuinc",
      string_format("--offload-arch=%s", words_join(gpus, ",")),
      string_format("-isystem%s/include/cuda", support_folder()));
  // With OpenMP, the device's compilation would emit only what is declared target.
  ADD(flags, "-Xarch_device", "-fno-openmp");
}

void recipe_cuda_add_compile_flags(const Recipe *recipe, Words *flags) {
  if (!recipe->grid_language) return;
  // The last two select the stubs that take a launch's shape from a stack.
  ADD(flags, "-foffload-lto", "-Xclang=--offload-new-driver", "-Xclang=-fgpu-rdc",
      "-Xclang=-target-sdk-version=12.0", "-Xclang=-fhip-new-launch-api");
  if (recipe->grid_language != GRID_HIP) return;
  // clang would turn printf into calls of a service of AMD's runtime.
  ADD(flags, "-Xarch_device", "-fno-builtin-printf");
  if (!recipe->rocm.bitcode) ADD(flags, "-nogpulib");
}
