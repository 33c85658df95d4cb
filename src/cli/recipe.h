// The flags that make a stock compiler build for Ferry.
#pragma once

#include "cli/command_line.h"
#include "cli/compiler.h"
#include "cli/rocm.h"
#include "cli/targets.h"
#include "cli/toolkit.h"

#define NVPTX "nvptx64-nvidia-cuda"

typedef struct {
  Compiler compiler;
  Targets targets;
  GridLanguage grid_language;
  const char *host_triple; // which is the CPU device's too
  Toolkit toolkit;         // if there is an NVIDIA target
  Rocm rocm;               // if there is an AMD target
  bool uses_lto, optimizes, embeds_bitcode;
  bool omits_host_versions;
  bool stand_ins_find_toolkit; // those of cli/assembler.h, which do not see --cuda-path
  bool tracks_places;          // the runtime gets source places and names even without -g
  const char *debug_kind;      // the value of -fopenmp-target-debug, or NULL
  bool checks, counts_branches;
  const char *branch_profile; // to optimize by, or NULL
} Recipe;

// Settles the compiler and the devices, and checks that the tools for them are there.
MUST_USE Error *recipe_choose(const CommandLine *line, Language language, Recipe *recipe);

// A step needs the common flags, and those of compiling, of linking or of both.
void recipe_add_common_flags(const Recipe *recipe, Words *flags);
void recipe_add_compile_flags(const Recipe *recipe, Words *flags);
void recipe_add_link_flags(const Recipe *recipe, Words *flags);
// What has to follow the user's own words on a link line.
void recipe_add_last_link_flags(Words *flags);
// Each of the GPU optimizer's options, after `word`, which may be NULL, and joined to `prefix`.
void recipe_add_optimizer_options(Words *flags, const char *word, const char *prefix);
// The plugin that holds Ferry's passes, and the flags that make a GPU's link run them.
const char *recipe_plugin(const Recipe *recipe);
void recipe_add_link_passes(const Recipe *recipe, const char *triple, Words *flags);
// Only what the preprocessor can see.
void recipe_add_scan_flags(const Recipe *recipe, Words *flags);
