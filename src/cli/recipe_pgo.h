// The part of a recipe for --pgo and --pgo-use.
#pragma once

#include "cli/recipe.h"

// After the compiler is known.
MUST_USE Error *recipe_pgo_choose(const CommandLine *line, Language language, Recipe *recipe);
void recipe_pgo_add_common_flags(const Recipe *recipe, Words *flags);
void recipe_pgo_add_link_flags(const Recipe *recipe, Words *flags);
