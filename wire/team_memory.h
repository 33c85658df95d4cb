// Static variables of which each team has its own, as with omp_pteam_mem_alloc. The CPU device has
// one copy of them, which its teams use in turn.
#pragma once

// The front end puts them in this section, whose name is an identifier so that the linker marks its
// ends.
#define TEAM_MEMORY_SECTION "ferry_team_memory"
// An image has this symbol if it has any.
#define TEAM_MEMORY_SYMBOL "__ferry_has_team_memory"
