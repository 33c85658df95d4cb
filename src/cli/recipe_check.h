// What --check adds to a recipe.
#pragma once

#include "cli/recipe.h"

// Only the CPU device's code can be instrumented, so that is the one target.
MUST_USE Error *recipe_check_choose(const CommandLine *line, Recipe *recipe);
// These come after the user's flags, so that none of those undoes them.
void recipe_check_add_last_flags(const Recipe *recipe, Words *flags);
// The options of LLVM's address sanitizer pass, for whichever tool runs it. The list ends with
// NULL.
extern const char *const recipe_check_pass_options[];
