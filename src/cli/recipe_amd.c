#include "cli/recipe_amd.h"

#include "cli/system.h"

#include <string.h>

enum { OLDEST_CODE_OBJECT = 5 };

static unsigned code_object_version(const CommandLine *line, const Compiler *compiler) {
  const char *given = words_last_after(&line->rest, "-mcode-object-version=");
  if (given) return (unsigned)strtoul(given, NULL, 10);
  return compiler->release < 22 ? 5 : 6;
}

// The device runtime has barriers and fences for these only.
static Error *check_processor(const char *target_id) {
  if (!strchr("678", target_id[strlen("gfx")])) return NULL;
  return error_advise(
      error_new(ERROR_UNAVAILABLE, "Ferry's device runtime cannot run on %s", target_id),
      "it needs gfx900 or later");
}

// clang stops if the libraries lack anything that it looks for, even when the program needs none of
// them. So they are used only if they are complete.
Error *recipe_amd_choose(const CommandLine *line, Recipe *recipe) {
  if (!recipe->targets.amd.count) return NULL;
  unsigned version = code_object_version(line, &recipe->compiler);
  if (version < OLDEST_CODE_OBJECT)
    return error_advise(error_new(ERROR_INVALID, "Ferry cannot run code objects of that version"),
                        "give -mcode-object-version 5 or 6, or leave it out");
  Error *error = rocm_find(&line->rest, &recipe->rocm);
  if (error && error_kind(error) == ERROR_INVALID) return error;
  error_free(error);
  FOR_EACH (target, &recipe->targets.amd) {
    if (targets_simulate(&recipe->targets, *target)) continue;
    TRY(check_processor(*target));
    if (!rocm_serves(&recipe->rocm, *target, version)) recipe->rocm.bitcode = NULL;
  }
  return NULL;
}

void recipe_amd_add_common_flags(const Recipe *recipe, Words *flags) {
  if (!recipe->targets.amd.count) return;
  ADD(flags, "-Xopenmp-target=" AMDGCN,
      string_format("--offload-arch=%s", words_join(&recipe->targets.amd, ",")));
  if (recipe->rocm.bitcode)
    ADD(flags, string_format("--rocm-device-lib-path=%s", recipe->rocm.bitcode));
  else // for this triple alone, or NVIDIA's images would lose their libm too
    ADD(flags, "-Xopenmp-target=" AMDGCN, "-nogpulib");
}

void recipe_amd_add_compile_flags(const Recipe *recipe, Words *flags) {
  if (!recipe->targets.amd.count) return;
  // A task reduction of variable length would use thread-local storage, which stops the link.
  ADD(flags, "-Xopenmp-target=" AMDGCN, "-fnoopenmp-use-tls");
  if (!recipe->debug_kind || recipe->rocm.bitcode) return;
  ADD(flags, string_format("-DFERRY_DEBUG_KIND=%s", recipe->debug_kind), "-include",
      string_format("%s/debug_kind.h", support_folder()));
}

static void add_for_linker(Words *flags, const char *flag) {
  ADD(flags, "-Xoffload-linker-" AMDGCN, flag);
}

void recipe_amd_add_link_flags(const Recipe *recipe, Words *flags) {
  if (!recipe->targets.amd.count) return;
  const char *folder = string_format("%s/amdgcn", recipe->compiler.support);
  if (recipe->compiler.release < 22) {
    ADD(flags, string_format("-L%s", folder), "-lferry-amdgcn");
    add_for_linker(flags, string_format("-Wl,--error-handling-script=%s/explain-symbol", folder));
    // clang 19 has one set of these for all devices.
    if (recipe->targets.nvidia.count) return;
    recipe_add_link_passes(recipe, AMDGCN, flags);
    recipe_add_optimizer_options(flags, NULL, "-Wl,--offload-opt=");
    return;
  }
  recipe_add_link_passes(recipe, AMDGCN, flags);
  add_for_linker(flags, string_format("--error-handling-script=%s/explain-symbol", folder));
  // The compiler names the archive too, unless it is given -nogpulib.
  add_for_linker(flags, string_format("-L%s", folder));
  add_for_linker(flags, "-lompdevice");
  recipe_add_optimizer_options(flags, "-Xoffload-linker-" AMDGCN, "--plugin-opt=");
}
