// The interop construct.
#include "openmp/routines/interop.h"

#include "base/export.h"
#include "openmp/abi/policy.h"
#include "openmp/libomp/tasks.h"
#include "runtime/stream/queue_event.h"
#include "symbols/source.h"

static void require_in(const Ident *ident, Error *error) {
  if (!error) return;
  policy_abort(error_wrap(error, "the interop construct%s", source_at(site_of(ident)).chars));
}

// NULL for the host, or for a device that cannot be used.
static Target *target_of(int32_t device) {
  Target *target;
  int number = (int)policy_device_of_clause(device);
  return policy_target_for_routine(number, "the interop construct", true, &target) ? target : NULL;
}

// Every object gets a stream, since clang passes the same type for `init(target, targetsync:)` as
// for `init(target:)`.
static Interop *create(const Ident *ident, const Target *target) {
  Interop *object = calloc(1, sizeof *object);
  if (!object) policy_abort(error_out_of_host_memory());
  object->device = target->device;
  require_in(ident, stream_acquire(object->device, &object->stream));
  interop_describe(target, object);
  return object;
}

// What the program puts on the stream after a construct may rely on its dependences. So those are
// awaited at once, and nowait defers only the wait for what was on the stream before.
EXPORT void __tgt_interop_init(const Ident *ident, int32_t thread, Interop **object, int32_t type,
                               int32_t device, int32_t count, Dependence *dependences,
                               int32_t is_nowait) {
  task_await((Dependences){dependences, count});
  const Target *target = target_of(device);
  *object = target ? create(ident, target) : NULL;
}

typedef struct {
  const Ident *ident;
  Interop *object;
  bool is_last;
  QueueEvent *event;
} StreamWait;

static void wait_for_stream(StreamWait *wait) {
  require_in(wait->ident, queue_event_wait(wait->event));
  queue_event_release(wait->event);
  if (!wait->is_last) return;
  require_in(wait->ident, stream_drain_and_release(wait->object->stream, NULL));
  free(wait->object);
}

static int32_t wait_in_task(int32_t thread, HostTask *task) {
  wait_for_stream(task->shareds);
  return 0;
}

static void order(const Ident *ident, Interop *object, bool is_last, Dependences dependences,
                  bool is_nowait) {
  task_await(dependences);
  if (!object) return;
  StreamWait wait = {ident, object, is_last};
  require_in(ident, queue_event_acquire(object->device, false, &wait.event));
  require_in(ident, queue_event_record(wait.event, object->stream, NULL));
  if (is_nowait)
    task_defer(wait_in_task, &wait, sizeof wait, dependences);
  else
    wait_for_stream(&wait);
}

EXPORT void __tgt_interop_use(const Ident *ident, int32_t thread, Interop **object, int32_t device,
                              int32_t count, Dependence *dependences, int32_t is_nowait) {
  policy_refuse_invalid_device(device, "the interop construct");
  order(ident, *object, false, (Dependences){dependences, count}, is_nowait);
}

EXPORT void __tgt_interop_destroy(const Ident *ident, int32_t thread, Interop **object,
                                  int32_t device, int32_t count, Dependence *dependences,
                                  int32_t is_nowait) {
  policy_refuse_invalid_device(device, "the interop construct");
  order(ident, *object, true, (Dependences){dependences, count}, is_nowait);
  *object = NULL;
}
