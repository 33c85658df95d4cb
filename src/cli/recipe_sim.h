// The simulators' part of the recipe.
//
// To the compiler a simulator is a GPU of an architecture that is hardly in use, so a program can
// be built for it and for real GPUs at once. Only the device link differs: see simulator_link.h.
#pragma once

#include "cli/recipe.h"

// Needs no toolkit and no ROCm, unless there are real GPUs among the targets.
MUST_USE Error *recipe_sim_choose(Recipe *recipe);
void recipe_sim_add_common_flags(const Recipe *recipe, Words *flags);
// After the GPUs' own link flags.
void recipe_sim_add_link_flags(const Recipe *recipe, Words *flags);
// After the user's flags.
void recipe_sim_add_last_flags(const Recipe *recipe, Words *flags);
// Sends the device link of that triple through cli/simulator_link.h.
void recipe_sim_stand_in_for_linker(const Recipe *recipe, const char *triple, Words *flags);
