#include "openmp/cpu/fibers.h"

// Most looks at shared memory are no part of a wait, and a turn lost in the middle of a
// compare-and-swap has to be repeated.
enum { POLLS_IN_A_TURN = 64 };

typedef enum { FIBER_READY, FIBER_AT_BARRIER, FIBER_ENDED } FiberState;

typedef struct {
  CpuStack *stack;
  int32_t number;
  FiberState state;
} Fiber;

static _Thread_local struct {
  Fiber *fiber; // NULL unless one runs
  int32_t team_size;
  bool has_company; // other threads of libomp run fibers of this region
  unsigned polls;
  unsigned locks; // libomp's locks belong to threads, so a fiber that holds one keeps its turn
} current;

static void call_outlined(const void *outlined) { cpu_outlined_call(outlined); }

// A fiber that ends in its first turn leaves its stack to the next. Returns how many did not.
static int32_t start_all(const CpuFibers *region, int32_t first, int32_t end, Fiber *paused) {
  int32_t count = 0;
  for (int32_t number = first; number < end; number++) {
    paused[count] = (Fiber){region->stacks[first + count], number};
    current.fiber = &paused[count];
    count += !cpu_stack_start(paused[count].stack, call_outlined, region->outlined);
  }
  return count;
}

static bool give_turns(Fiber *fibers, int32_t count) {
  bool was_any_ready = false;
  for (Fiber *fiber = fibers; fiber < fibers + count; fiber++) {
    if (fiber->state != FIBER_READY) continue;
    was_any_ready = true;
    current.fiber = fiber;
    if (cpu_stack_resume(fiber->stack)) fiber->state = FIBER_ENDED;
  }
  return was_any_ready;
}

// Returns false if no fiber waits at one.
static bool pass_barrier(Fiber *fibers, int32_t count) {
  bool is_any_waiting = false;
  for (Fiber *fiber = fibers; fiber < fibers + count; fiber++) {
    if (fiber->state != FIBER_AT_BARRIER) continue;
    is_any_waiting = true;
    fiber->state = FIBER_READY;
  }
  current.fiber = NULL;
  if (is_any_waiting && current.has_company)
    __kmpc_barrier(&nowhere, __kmpc_global_thread_num(&nowhere));
  return is_any_waiting;
}

void cpu_fibers_run(const CpuFibers *fibers) {
  int64_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
  int32_t first = (int32_t)(fibers->size * thread / threads);
  int32_t end = (int32_t)(fibers->size * (thread + 1) / threads);
  Fiber paused[end - first];
  current.team_size = fibers->size;
  current.has_company = threads > 1;
  int32_t count = start_all(fibers, first, end, paused);
  while (give_turns(paused, count) || pass_barrier(paused, count)) {
  }
  current.fiber = NULL;
}

bool cpu_fibers_are_running(void) { return current.fiber; }

int cpu_fibers_thread_num(void) {
  return current.fiber ? current.fiber->number : omp_get_thread_num();
}

int cpu_fibers_num_threads(void) {
  return current.fiber ? current.team_size : omp_get_num_threads();
}

void cpu_fibers_barrier(void) {
  current.fiber->state = FIBER_AT_BARRIER;
  cpu_stack_pause(current.fiber->stack);
}

static void note_poll(void) {
  if (current.fiber && !current.locks && ++current.polls % POLLS_IN_A_TURN == 0)
    cpu_stack_pause(current.fiber->stack);
}

void cpu_fibers_begin_reduction(const Ident *ident, int32_t thread, void *lock) {
  current.locks++;
  if (current.has_company) __kmpc_critical(ident, thread, lock);
}

void cpu_fibers_end_reduction(const Ident *ident, int32_t thread, void *lock) {
  if (current.has_company) __kmpc_end_critical(ident, thread, lock);
  current.locks--;
}

static void barrier(const Ident *ident, int32_t thread) {
  if (current.fiber)
    cpu_fibers_barrier();
  else
    __kmpc_barrier(ident, thread);
}

// The pass marks each poll by a flush with no ident.
static void flush(const Ident *ident) {
  if (ident) __kmpc_flush(ident);
  note_poll();
}

static void critical(const Ident *ident, int32_t thread, void *lock) {
  __kmpc_critical(ident, thread, lock);
  if (current.fiber) current.locks++;
}

static void end_critical(const Ident *ident, int32_t thread, void *lock) {
  __kmpc_end_critical(ident, thread, lock);
  if (current.fiber) current.locks--;
  note_poll();
}

static void critical_with_hint(const Ident *ident, int32_t thread, void *lock, uint32_t hint) {
  __kmpc_critical_with_hint(ident, thread, lock, hint);
  if (current.fiber) current.locks++;
}

static int32_t masked(const Ident *ident, int32_t thread, int32_t filter) {
  return current.fiber ? current.fiber->number == filter : __kmpc_masked(ident, thread, filter);
}

static void end_masked(const Ident *ident, int32_t thread) {
  if (!current.fiber) __kmpc_end_masked(ident, thread);
}

static int32_t master(const Ident *ident, int32_t thread) { return masked(ident, thread, 0); }

static int32_t single(const Ident *ident, int32_t thread) {
  return current.fiber ? current.fiber->number == 0 : __kmpc_single(ident, thread);
}

static void end_single(const Ident *ident, int32_t thread) {
  if (!current.fiber) __kmpc_end_single(ident, thread);
}

const CpuImport cpu_fiber_imports[] = {
    CPU_IMPORT(omp_get_thread_num, cpu_fibers_thread_num),
    CPU_IMPORT(omp_get_num_threads, cpu_fibers_num_threads),
    CPU_IMPORT(__kmpc_barrier, barrier),
    CPU_IMPORT(__kmpc_flush, flush),
    CPU_IMPORT(__kmpc_critical, critical),
    CPU_IMPORT(__kmpc_critical_with_hint, critical_with_hint),
    CPU_IMPORT(__kmpc_end_critical, end_critical),
    CPU_IMPORT(__kmpc_masked, masked),
    CPU_IMPORT(__kmpc_end_masked, end_masked),
    CPU_IMPORT(__kmpc_master, master),
    CPU_IMPORT(__kmpc_end_master, end_masked),
    CPU_IMPORT(__kmpc_single, single),
    CPU_IMPORT(__kmpc_end_single, end_single),
    {0},
};
