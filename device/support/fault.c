#include "device/support/fault.h"

#include "device/context.h"
#include "device/libc/print.h"
#include "device/lockstep.h"
#include "wire/fault.h"

// The compiler's record of where a directive stands.
typedef struct {
  int32_t flags[4];
  const char *site;
} Ident;

enum { UNCLAIMED, BEING_WRITTEN, WRITTEN };
static uint32_t record_state;

static __attribute__((noinline)) void copy_text(char *to, size_t room, const char *from) {
#pragma nounroll
  for (; room > 1 && from && *from; room--) *to++ = *from++;
  *to = '\0';
}

#define COPY_TEXT(record, field) copy_text((record)->field, sizeof(record)->field, field)

static INLINE bool is_first_active_lane(LaneMask lanes) {
  return gpu_lane_id() == (uint32_t)__builtin_ctzll(lanes);
}

// The first thread to fail writes the record. A trap ends them all, so the others wait for it.
static __attribute__((noinline, cold)) _Noreturn void report(const char *cause, const char *detail,
                                                             const char *place, uint32_t line,
                                                             const char *remedy) {
  FaultRecord *record = (FaultRecord *)__ferry_device_environment.fault_record;
  LaneMask lanes = lockstep_lanes();
  if (record && is_first_active_lane(lanes)) {
    if (replace_if(&record_state, UNCLAIMED, BEING_WRITTEN) == UNCLAIMED) {
      record->team = flat_block_id();
      record->thread = flat_thread_id();
      record->line = line;
      COPY_TEXT(record, cause);
      COPY_TEXT(record, detail);
      COPY_TEXT(record, place);
      COPY_TEXT(record, remedy);
      gpu_fence_system();
      PUBLISH(&record->is_written, true);
      gpu_fence_system();
      PUBLISH(&record_state, WRITTEN);
    }
    while (PEEK(&record_state) != WRITTEN) gpu_pause();
  }
  lockstep_sync(lanes);
  gpu_trap();
}

_Noreturn void fail(const char *cause, const char *remedy) { report(cause, NULL, NULL, 0, remedy); }

// For the libraries that are linked apart from the runtime, and for the passes.
_Noreturn void __ferry_fail(const char *cause, const char *detail, const char *file, uint32_t line,
                            const char *remedy) {
  report(cause, detail, file, line, remedy);
}

OVERRIDABLE _Noreturn void __assert_fail(const char *condition, const char *file, unsigned line,
                                         const char *function) {
  report(CAUSE_OF_ASSERTION, condition, file, line, NULL);
}

OVERRIDABLE _Noreturn void abort(void) { fail("it called abort", NULL); }

void __kmpc_error(const Ident *ident, int32_t severity, const char *message) {
  enum { WARNING = 1 };
  if (severity != WARNING)
    report("it met an error directive", message, ident ? ident->site : NULL, 0, NULL);
  struct {
    uint32_t team, thread;
    const char *message;
  } arguments = {flat_block_id(), flat_thread_id(), message ? message : "an error directive"};
  print_message("ferry: warning: team %u, thread %u: %s\n", &arguments);
}
