#include "cli/recipe_pgo.h"

#include "cli/recipe_amd.h"
#include "cli/recipe_sim.h"
#include "cli/simulator_link.h"
#include "cli/system.h"

#include <string.h>

enum { OLDEST_FOR_PGO = 22 };

static Error *check_profile(const char *path) {
  static const char merged_magic[] = "\xfflprofi\x81";
  Bytes file = {0};
  TRY(error_wrap(file_map(path, &file), "--pgo-use"));
  if (file.size >= strlen(merged_magic) && !memcmp(file.data, merged_magic, strlen(merged_magic)))
    return NULL;
  return error_advise(error_new(ERROR_INVALID, "%s is not a merged profile", path),
                      "make one with `llvm-profdata-22 merge *.profraw -o NAME.profdata`");
}

Error *recipe_pgo_choose(const CommandLine *line, Language language, Recipe *recipe) {
  recipe->counts_branches = line->counts_branches;
  recipe->branch_profile = line->branch_profile;
  if (!line->counts_branches && !line->branch_profile) return NULL;
  if (line->counts_branches && line->branch_profile)
    return error_advise(error_new(ERROR_INVALID, "--pgo and --pgo-use are for different builds"),
                        "give one of them");
  if (language == LANGUAGE_FORTRAN || recipe->compiler.release < OLDEST_FOR_PGO)
    return error_advise(
        error_new(ERROR_UNAVAILABLE, "this compiler cannot count a kernel's branches"),
        "use C or C++, with clang %d", OLDEST_FOR_PGO);
  // The counters are rewritten as IR, when they are linked.
  recipe->uses_lto |= line->counts_branches;
  return line->branch_profile ? check_profile(line->branch_profile) : NULL;
}

// The driver keeps its own flags from NVIDIA's compilation, so each is given twice. These are the
// optimizer's counters: the front end's miscount the body of a worksharing loop.
void recipe_pgo_add_common_flags(const Recipe *recipe, Words *flags) {
  if (!recipe->counts_branches && !recipe->branch_profile) return;
  // Profiling values would need clang's library on the device.
  ADD(flags, "-Xclang=-mllvm", "-Xclang=-disable-vp");
  if (recipe->counts_branches)
    ADD(flags, "-fprofile-generate", "-fprofile-update=atomic", "-Xclang=-fprofile-instrument=llvm",
        "-Xclang=-fprofile-update=atomic");
  else
    ADD(flags, string_format("-fprofile-use=%s", recipe->branch_profile),
        "-Xclang=-fprofile-instrument-use=llvm",
        string_format("-Xclang=-fprofile-instrument-use-path=%s", recipe->branch_profile));
}

static void add_for_device_link(const Recipe *recipe, const char *triple, Words *flags) {
  recipe_sim_stand_in_for_linker(recipe, triple, flags);
  ADD(flags, "-Xlinker", string_format("--device-linker=%s=" COUNTERS_FLAG, triple));
}

void recipe_pgo_add_link_flags(const Recipe *recipe, Words *flags) {
  if (!recipe->counts_branches) return;
  if (recipe->targets.nvidia.count) add_for_device_link(recipe, NVPTX, flags);
  if (recipe->targets.amd.count) add_for_device_link(recipe, AMDGCN, flags);
}
