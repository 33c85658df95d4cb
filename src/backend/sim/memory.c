#include "backend/sim/memory.h"

#include "backend/sim/addresses.h"
#include "backend/sim/report.h"

#include <inttypes.h>

// Below its mark a tag has the team's number. The rest is a thread's number and an offset in the
// stack's window, or an offset in shared memory, from the middle so that it may be negative.
enum { THREAD_SHIFT = 24, TEAM_SHIFT = 34, TEAM_NUMBERS = 1 << (SIM_MARK_SHIFT - TEAM_SHIFT) };
#define SHARED_START ((uintptr_t)1 << (TEAM_SHIFT - 1))

_Static_assert(FIBER_WINDOW == 1 << THREAD_SHIFT, "a tag keeps the offset in the window");
_Static_assert(SIM_MOST_THREADS == 1 << (TEAM_SHIFT - THREAD_SHIFT), "a tag names any thread");

static uintptr_t window_of(const Thread *thread) {
  return thread->team->grid.stack_end - FIBER_WINDOW;
}

void memory_set_tags(Thread *thread) {
  uintptr_t team = thread->team->number % TEAM_NUMBERS << TEAM_SHIFT;
  uintptr_t stack = (uintptr_t)SIM_STACK_MARK << SIM_MARK_SHIFT | team;
  uintptr_t shared = (uintptr_t)SIM_SHARED_MARK << SIM_MARK_SHIFT | team;
  thread->seen.stack_tag = (stack | (uintptr_t)thread->index << THREAD_SHIFT) - window_of(thread);
  thread->seen.shared_tag = (shared | SHARED_START) - (uintptr_t)thread->seen.shared;
}

static unsigned team_in(uintptr_t address) { return (address >> TEAM_SHIFT) % TEAM_NUMBERS; }

static const char *verb_of(SimAccess access) {
  return access.use == SIM_READ ? "read" : access.use == SIM_WRITE ? "wrote to" : "updated";
}

static const char *name_of(SimSpace space) {
  return space == SIM_STACK      ? "local"
         : space == SIM_SHARED   ? "shared"
         : space == SIM_CONSTANT ? "constant"
                                 : "global";
}

static Error *reach_stack(const Thread *thread, uintptr_t *address, SimAccess access) {
  uintptr_t plain = *address - thread->seen.stack_tag;
  if (plain - window_of(thread) >= FIBER_WINDOW)
    return error_advise(
        error_new(ERROR_DEVICE, "it %s the stack of thread %u of team %u", verb_of(access),
                  (unsigned)(*address >> THREAD_SHIFT) % SIM_MOST_THREADS, team_in(*address)),
        "no thread of a GPU can reach another's stack, so keep what they share in mapped or "
        "shared memory");
  if (access.use == SIM_UPDATE)
    return error_advise(error_new(ERROR_DEVICE, "it made an atomic operation on its own stack"),
                        "an NVIDIA GPU has none there, so update a private variable plainly");
  *address = plain;
  return NULL;
}

static Error *reach_shared(const Thread *thread, uintptr_t *address, SimAccess access) {
  const Team *team = thread->team;
  uintptr_t begin = (uintptr_t)team->shared, offset = *address - thread->seen.shared_tag - begin;
  if (offset < team->job->image->shared_size + team->grid.dynamic_shared_size) {
    *address = begin + offset;
    return NULL;
  }
  if (team_in(*address) == team_in(begin + thread->seen.shared_tag))
    return error_advise(
        error_new(ERROR_DEVICE, "it %s an address outside its team's shared memory",
                  verb_of(access)),
        "check its indices, and how much dynamic shared memory the launch asks for");
  return error_advise(error_new(ERROR_DEVICE, "it %s the shared memory of team %u", verb_of(access),
                                team_in(*address)),
                      "no team of a GPU can reach another's, so keep what they share in mapped "
                      "memory");
}

// The stand-ins name the image's strings by their places.
static bool is_shared_with_host(Team *team, uintptr_t address) {
  if (memory_is_known_as_shared(team, address) || extent_holds(team->job->image_extent, address))
    return true;
  Extent range = address_shared_extent(address);
  if (!extent_holds(range, address)) return false;
  team->host_ranges[team->host_range_count++ % SIM_KNOWN_HOST_RANGES] = range;
  return true;
}

static Error *reach_global(const Thread *thread, uintptr_t *address, SimAccess access) {
  if (!sim_is_device_address(*address) && !is_shared_with_host(thread->team, *address))
    return report_foreign_address(*address, verb_of(access), thread->team->job);
  *address = sim_place_of(*address);
  return NULL;
}

static Error *check_space(SimAccess access, SimSpace actual) {
  if (access.use != SIM_READ && (actual == SIM_CONSTANT || access.space == SIM_CONSTANT))
    return report_write_to_constant();
  if (access.space == SIM_GENERIC || access.space == actual) return NULL;
  return error_advise(error_new(ERROR_DEVICE, "it %s %s memory through the %s address space",
                                verb_of(access), name_of(actual), name_of(access.space)),
                      "cast a pointer only to the space that it points into; if the program has "
                      "no such cast, the compiler is at fault");
}

static Error *check_alignment(uintptr_t address, SimAccess access) {
  uintptr_t excess = address & (access.alignment - 1u);
  if (!excess) return NULL;
  return error_advise(error_new(ERROR_DEVICE,
                                "it %s a misaligned address, %" PRIuPTR " past a multiple of %u",
                                verb_of(access), excess, access.alignment),
                      "align the data for its type, or copy it with memcpy through a char pointer");
}

// A null pointer is in no space: it is not followed, or it faults by itself.
Error *memory_reach(const Thread *thread, uintptr_t *address, SimAccess access, bool is_constant) {
  if (!*address) return NULL;
  SimSpace actual = is_constant ? SIM_CONSTANT : sim_space_of(*address);
  TRY(check_space(access, actual));
  Error *error = actual == SIM_STACK    ? reach_stack(thread, address, access)
                 : actual == SIM_SHARED ? reach_shared(thread, address, access)
                                        : reach_global(thread, address, access);
  if (error) return error_mark_fault(error, FAULT_ADDRESS);
  return error_mark_fault(check_alignment(*address, access), FAULT_ALIGNMENT);
}
