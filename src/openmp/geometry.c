#include "openmp/geometry.h"

#include "base/options.h"
#include "runtime/program/grid.h"

enum {
  // Waves are multiples of the teams that the device holds at once.
  WAVES_FOR_TWO_EACH = 3,
  WAVES_FOR_FOUR_EACH = 12,
  MOST_WAVES_OF_TEAM_LOOPS = 32,
  MOST_REDUCTION_SCRATCH = 64 * MIB,
};

static bool is_generic(const KernelEnvironment *environment) {
  return !(environment->mode & MODE_SPMD);
}

static bool gives_iterations_to_threads(const KernelEnvironment *environment) {
  return !(environment->mode & MODE_GENERIC);
}

static uint32_t most_threads(const Device *device, const TargetKernel *kernel) {
  uint32_t most = MIN(device->info.max_team_size, kernel->kernel.info.max_team_size);
  int32_t compiled = kernel->environment.max_threads;
  return compiled > 0 ? MIN(most, (uint32_t)compiled) : most;
}

// A generic kernel spends a warp on its main thread, beside the workers that the program counts.
static uint32_t choose_threads(const Device *device, const TargetKernel *kernel, uint32_t asked) {
  uint32_t most = most_threads(device, kernel);
  if (options.teams_thread_limit && !asked) asked = options.teams_thread_limit;
  if (!asked) asked = USUAL_TEAM_SIZE;
  uint32_t extra = is_generic(&kernel->environment) ? device->info.warp_size : 0;
  return MIN(most, MIN(asked, most) + extra);
}

// Each team of a reduction costs a record and a combine, so one full wave is best. A plain loop is
// fastest with teams to spare, which the hardware deals out as others end. But starting a team
// takes about as long as one light iteration, so in a long loop each thread takes two or four.
static uint64_t teams_for_loop(const KernelEnvironment *environment, uint64_t trip_count,
                               uint32_t threads, uint64_t wave) {
  bool per_thread = gives_iterations_to_threads(environment);
  uint64_t useful = !trip_count ? wave : per_thread ? divide_up(trip_count, threads) : trip_count;
  if (environment->reduction_record_size > 0) {
    uint64_t affordable = MOST_REDUCTION_SCRATCH / (uint64_t)environment->reduction_record_size;
    return MIN(useful, MIN(wave, MAX(affordable, 1)));
  }
  if (!per_thread) return MIN(useful, wave * MOST_WAVES_OF_TEAM_LOOPS);
  unsigned each = useful >= wave * WAVES_FOR_FOUR_EACH  ? 4
                  : useful >= wave * WAVES_FOR_TWO_EACH ? 2
                                                        : 1;
  return divide_up(useful, each);
}

static Error *choose_teams(const Device *device, TargetKernel *kernel, const LaunchRequest *request,
                           Launch *launch) {
  uint64_t teams = request->teams[0];
  if (!teams) {
    unsigned per_unit;
    TRY(grid_resident_teams(&kernel->kernel, launch->threads[0], launch->shared_size, &per_unit));
    uint64_t wave = (uint64_t)MAX(per_unit, 1) * device->info.compute_units;
    teams = teams_for_loop(&kernel->environment, request->trip_count, launch->threads[0], wave);
    // In a program built for LLVM's runtime, loops add teams * threads to a 32-bit index, which
    // must not overflow.
    teams = MIN(teams,
                MAX((INT32_MAX - MIN(request->trip_count, INT32_MAX)) / launch->threads[0], wave));
    if (kernel->environment.max_teams > 0)
      teams = MIN(teams, (uint64_t)kernel->environment.max_teams);
    if (options.num_teams) teams = MIN(teams, options.num_teams);
  }
  launch->teams[0] = (uint32_t)MIN(teams, device->info.max_teams[0]);
  return NULL;
}

// The program laid out the grid itself, so nothing may be adjusted.
static Error *take_bare_grid(const Kernel *kernel, const LaunchRequest *request, Launch *launch) {
  for (int d = 0; d < 3; d++) {
    launch->teams[d] = MAX(request->teams[d], 1);
    launch->threads[d] = MAX(request->threads[d], 1);
  }
  return error_wrap(grid_check_shape(kernel, launch), "by its num_teams and thread_limit clauses");
}

static Error *choose_shared_size(const TargetKernel *kernel, const LaunchRequest *request,
                                 Launch *launch) {
  uint64_t wanted = request->shared_size ? request->shared_size : options.shared_memory_size;
  size_t room = grid_shared_room(&kernel->kernel);
  launch->shared_size = (uint32_t)wanted;
  if (wanted <= room) return NULL;
  return error_advise(error_new(ERROR_INVALID,
                                "it asks for %s of dynamic shared memory, and %zu bytes are left",
                                text_of_bytes(wanted).chars, room),
                      "lower %s",
                      request->shared_size ? "its ompx_dyn_cgroup_mem or dyn_groupprivate clause"
                                           : "LIBOMPTARGET_SHARED_MEMORY_SIZE");
}

Error *geometry_choose(const Device *device, TargetKernel *kernel, const LaunchRequest *request,
                       Launch *launch) {
  TRY(choose_shared_size(kernel, request, launch));
  if (kernel->environment.mode == MODE_BARE)
    return take_bare_grid(&kernel->kernel, request, launch);
  launch->teams[1] = launch->teams[2] = launch->threads[1] = launch->threads[2] = 1;
  launch->threads[0] = choose_threads(device, kernel, request->threads[0]);
  return choose_teams(device, kernel, request, launch);
}
