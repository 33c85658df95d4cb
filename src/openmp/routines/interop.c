// The interop construct, in the form that compilers emit and in that of LLVM 22's runtime.
#include "openmp/routines/interop.h"

#include "base/export.h"
#include "openmp/abi/policy.h"
#include "openmp/libomp/tasks.h"
#include "runtime/stream/stream.h"
#include "symbols/source.h"

enum { TYPE_TARGETSYNC = 2, DEFAULT_DEVICE = -1 };
enum { SUCCEEDED = 0, FAILED = -1 };

static void require_in(const Ident *ident, Error *error) {
  if (!error) return;
  policy_abort(error_wrap(error, "the interop construct%s", source_at(site_of(ident)).chars));
}

// NULL for the host, or for a device that cannot be used.
static Target *target_of(int64_t device) {
  Target *target;
  int number = device == DEFAULT_DEVICE ? omp_get_default_device() : (int)device;
  return policy_target_for_routine(number, "the interop construct", &target) ? target : NULL;
}

static Interop *create(const Ident *ident, const Target *target, bool has_stream) {
  Interop *object = calloc(1, sizeof *object);
  if (!object) policy_abort(error_out_of_host_memory());
  if (has_stream) require_in(ident, stream_acquire(target->device, &object->stream));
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
  *object = target ? create(ident, target, type == TYPE_TARGETSYNC) : NULL;
}

typedef struct {
  const Ident *ident;
  Interop *object;
  Stream *stream;
  bool is_last;
  InteropCallbacks callbacks;
} StreamWait;

static void wait_for_stream(StreamWait *wait) {
  if (wait->stream) require_in(wait->ident, stream_wait_for_mark(wait->stream));
  FOR_EACH (callback, &wait->callbacks) callback->run(wait->object, callback->data);
  VECTOR_FREE(&wait->callbacks);
  if (!wait->is_last) return;
  if (wait->stream) require_in(wait->ident, stream_drain_and_release(wait->stream, NULL));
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
  StreamWait wait = {ident, object, object->stream, is_last, object->callbacks};
  object->callbacks = (InteropCallbacks){0};
  if (wait.stream) require_in(ident, stream_mark(wait.stream));
  if (is_nowait && wait.stream)
    task_defer(wait_in_task, &wait, sizeof wait, dependences);
  else
    wait_for_stream(&wait);
}

EXPORT void __tgt_interop_use(const Ident *ident, int32_t thread, Interop **object, int32_t device,
                              int32_t count, Dependence *dependences, int32_t is_nowait) {
  order(ident, *object, false, (Dependences){dependences, count}, is_nowait);
}

EXPORT void __tgt_interop_destroy(const Ident *ident, int32_t thread, Interop **object,
                                  int32_t device, int32_t count, Dependence *dependences,
                                  int32_t is_nowait) {
  order(ident, *object, true, (Dependences){dependences, count}, is_nowait);
  *object = NULL;
}

EXPORT int ompx_interop_add_completion_callback(Interop *object, void (*run)(Interop *, void *),
                                                void *data) {
  if (!object || !run) return OTHER;
  Error *error = VECTOR_PUSH(&object->callbacks, (InteropCallback){run, data});
  return policy_succeeded(error, __func__) ? SUCCESS : OTHER;
}

// The rest is LLVM 22's form, in which type 0 is target.
typedef struct {
  uint32_t version, is_implicit : 1, is_nowait : 1, : 30;
  int32_t thread;
} Context;

typedef struct {
  int32_t count, unaliased_count;
  Dependence *items, *unaliased;
} DependencePack;

static Dependences unpack(const DependencePack *pack) {
  if (!pack) return (Dependences){0};
  task_await((Dependences){pack->unaliased, pack->unaliased_count});
  return (Dependences){pack->items, pack->count};
}

// The list only grows, at its head. Only its owner adds or uses an object.
static _Atomic(Interop *) implicit_objects;

static Interop *implicit_object(const Ident *ident, const Target *target, bool has_stream,
                                int32_t thread) {
  for (Interop *object = implicit_objects; object; object = object->next)
    if (object->owner == thread && !object->stream == !has_stream &&
        object->properties[DEVICE_NUMBER].bits == target->number)
      return object;
  Interop *object = create(ident, target, has_stream);
  object->owner = thread;
  while (!atomic_compare_exchange_weak(&implicit_objects, &object->next, object)) continue;
  return object;
}

static bool is_implicit(const Interop *object) {
  const Interop *listed = implicit_objects;
  while (listed && listed != object) listed = listed->next;
  return listed;
}

// Each device has one foreign runtime, so there is nothing for the preferences to choose.
EXPORT Interop *__tgt_interop_get(const Ident *ident, int32_t type, int64_t device,
                                  int32_t preference_count, const void *preferences,
                                  const Context *context, const DependencePack *dependences) {
  task_await(unpack(dependences));
  const Target *target = target_of(device);
  if (!target) return NULL;
  return context->is_implicit ? implicit_object(ident, target, type, context->thread)
                              : create(ident, target, type);
}

EXPORT int __tgt_interop_use60(const Ident *ident, Interop *object, const Context *context,
                               const DependencePack *dependences) {
  order(ident, object, false, unpack(dependences), context->is_nowait);
  return object ? SUCCEEDED : FAILED;
}

EXPORT int __tgt_interop_release(const Ident *ident, Interop *object, const Context *context,
                                 const DependencePack *dependences) {
  int result = object ? SUCCEEDED : FAILED;
  order(ident, object, !is_implicit(object), unpack(dependences), context->is_nowait);
  return result;
}

// For a host runtime to call at a taskwait or barrier.
EXPORT void __tgt_target_sync(const Ident *ident, int32_t thread, void *task, void *event) {
  for (Interop *object = implicit_objects; object; object = object->next)
    if (object->owner == thread) order(ident, object, false, (Dependences){0}, false);
}
