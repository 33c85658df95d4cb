// The part of a recipe that is for AMD GPUs. With no such target these do nothing.
#pragma once

#include "cli/recipe.h"

#define AMDGCN "amdgcn-amd-amdhsa"

MUST_USE Error *recipe_amd_choose(const CommandLine *line, Recipe *recipe);
void recipe_amd_add_common_flags(const Recipe *recipe, Words *flags);
void recipe_amd_add_compile_flags(const Recipe *recipe, Words *flags);
void recipe_amd_add_link_flags(const Recipe *recipe, Words *flags);
