#include "openmp/cpu/team.h"

_Thread_local CpuTeam cpu_team = {
    .count = 1, .siblings = 1, .cores = 1, .device_threads = INT32_MAX};

static int get_team_num(void) { return cpu_team.number; }
static int get_num_teams(void) { return cpu_team.count; }
static int get_level(void) { return omp_get_level() - cpu_team.hidden_levels; }
static int get_active_level(void) { return omp_get_active_level() - cpu_team.hidden_active_levels; }
static int in_parallel(void) { return get_active_level() > 0; }

static int get_thread_limit(void) {
  return cpu_team.thread_limit ? cpu_team.thread_limit : omp_get_thread_limit();
}

static int ask_at_level(int (*ask)(int level), int level, int at_level_0) {
  if (level < 0 || level > get_level()) return -1;
  return level ? ask(level + cpu_team.hidden_levels) : at_level_0;
}

static int get_ancestor_thread_num(int level) {
  return ask_at_level(omp_get_ancestor_thread_num, level, 0);
}

static int get_team_size(int level) { return ask_at_level(omp_get_team_size, level, 1); }

static int get_ancestor_thread_num_(const int *level) { return get_ancestor_thread_num(*level); }
static int get_team_size_(const int *level) { return get_team_size(*level); }

// The names with an underscore are those of Fortran code that does not use omp_lib.
const CpuImport cpu_team_imports[] = {
    CPU_IMPORT(omp_get_team_num, get_team_num),
    CPU_IMPORT(omp_get_team_num_, get_team_num),
    CPU_IMPORT(omp_get_num_teams, get_num_teams),
    CPU_IMPORT(omp_get_num_teams_, get_num_teams),
    CPU_IMPORT(omp_get_level, get_level),
    CPU_IMPORT(omp_get_level_, get_level),
    CPU_IMPORT(omp_get_active_level, get_active_level),
    CPU_IMPORT(omp_get_active_level_, get_active_level),
    CPU_IMPORT(omp_in_parallel, in_parallel),
    CPU_IMPORT(omp_in_parallel_, in_parallel),
    CPU_IMPORT(omp_get_thread_limit, get_thread_limit),
    CPU_IMPORT(omp_get_thread_limit_, get_thread_limit),
    CPU_IMPORT(omp_get_ancestor_thread_num, get_ancestor_thread_num),
    CPU_IMPORT(omp_get_ancestor_thread_num_, get_ancestor_thread_num_),
    CPU_IMPORT(omp_get_team_size, get_team_size),
    CPU_IMPORT(omp_get_team_size_, get_team_size_),
    {0},
};
