// The teams of a CPU kernel. libomp needs a thread for each team, and loses track of teams inside
// serialized regions. So Ferry starts a *runner* for each core, and each runs teams one after
// another until none is left.
#pragma once

#include "backend/backend.h"
#include "openmp/cpu/team.h"

// What the calling thread's next league gets where its teams construct has no clause. 0 stands for
// one team, and for no limit.
void cpu_league_set_defaults(int32_t teams, int32_t thread_limit);
// Runs a league of that size, whose teams each call `team`. The caller is outside any team.
void cpu_league_run(const KernelCall *team);

// A team calls these round a parallel region with more threads than it has cores. The first waits
// while other teams' regions fill the cores, which bounds the number of threads.
void cpu_league_reserve(League *league, int32_t threads);
void cpu_league_release(League *league, int32_t threads);

extern const CpuImport cpu_league_imports[];
