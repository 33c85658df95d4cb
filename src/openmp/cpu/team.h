// A thread's team on the CPU device. libomp is not told of teams: Ferry runs them (league.c),
// passes this record on to the threads of each parallel region (parallel.c), and answers the
// routines that ask about it.
#pragma once

#include "openmp/libomp/libomp.h"

// Ferry's own version of a function that a CPU image imports. A list of them ends with no name.
typedef struct {
  const char *name;
  void (*function)(void);
} CpuImport;

#define CPU_IMPORT(name, function) {#name, (void (*)(void))(function)}

// No GPU has larger teams.
enum { LARGEST_CPU_TEAM = 1024 };

typedef struct League League;

typedef struct {
  int32_t number, count; // of teams
  int32_t thread_limit;  // 0 if the program has set none
  int32_t siblings;      // the product of the sizes of the parallel regions round this thread
  // What falls to this thread, and those that it starts, of the cores and of OMP_THREAD_LIMIT.
  int32_t cores, device_threads;
  bool takes_turns;     // the teams of a league must run one at a time
  bool is_in_league;    // within a teams construct
  bool has_distributed; // has begun a distribute loop
  // The parallel regions that Ferry has put round the team, which the program must not see.
  int32_t hidden_levels, hidden_active_levels;
  League *league; // only in a team's initial thread, and only if teams run side by side
} CpuTeam;

// It is copied, never pointed to: libomp's workers keep it after the region has ended, because they
// run the region's last tasks then.
extern _Thread_local CpuTeam cpu_team;

extern const CpuImport cpu_team_imports[];
