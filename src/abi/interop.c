// The interop construct, and the routines that read its objects. An object with targetsync has a
// queue to itself, whose stream the program may hand to any library.
#include "abi/export.h"
#include "abi/policy.h"
#include "base/source.h"
#include "core/queue.h"
#include "omp/tasks.h"

enum { TYPE_TARGETSYNC = 2 };

// omp_interop_property_t, negated.
enum {
  RUNTIME_ID = 1,
  RUNTIME_NAME,
  VENDOR,
  VENDOR_NAME,
  DEVICE_NUMBER,
  PLATFORM,
  DEVICE,
  CONTEXT,
  STREAM,
  PROPERTY_END
};

// omp_interop_rc_t. Those about a type also serve as its name.
typedef enum {
  NO_VALUE = 1,
  SUCCESS = 0,
  EMPTY = -1,
  OUT_OF_RANGE = -2,
  IS_INTEGER = -3,
  IS_POINTER = -4,
  IS_STRING = -5,
  OTHER = -6,
} Outcome;

typedef struct {
  Outcome type; // SUCCESS if there is no value
  intptr_t bits;
  const char *type_name;
} Property;

typedef struct {
  Queue *queue; // NULL without targetsync
  Property properties[PROPERTY_END];
} Interop;

static Property integer(int value) { return (Property){IS_INTEGER, value, "int"}; }
static Property string(const char *value) {
  return (Property){IS_STRING, (intptr_t)value, "const char *"};
}

static void describe(const Target *target, Interop *object) {
  const Device *device = target->device;
  const NativeApi *api = device->backend->native;
  Property *properties = object->properties;
  properties[DEVICE_NUMBER] = integer(target->number);
  if (!api) return;
  properties[RUNTIME_ID] = integer(api->runtime_id);
  properties[RUNTIME_NAME] = string(api->runtime);
  properties[VENDOR] = integer(api->vendor_id);
  properties[VENDOR_NAME] = string(api->vendor);
  properties[DEVICE] = integer(device->index);
  properties[CONTEXT] = (Property){IS_POINTER, (intptr_t)device->handle, api->context_type};
  if (object->queue)
    properties[STREAM] =
        (Property){IS_POINTER, (intptr_t)queue_stream(object->queue), api->stream_type};
}

static Error *create(const Target *target, bool has_stream, Interop **made) {
  Interop *object = calloc(1, sizeof *object);
  if (!object) return error_out_of_host_memory();
  Error *error = has_stream ? queue_acquire(target->device, &object->queue) : NULL;
  if (error) {
    free(object);
    return error;
  }
  describe(target, object);
  *made = object;
  return NULL;
}

static void require_in(const Ident *ident, Error *error) {
  if (!error) return;
  policy_abort(error_wrap(error, "the interop construct%s", source_at(ident->source).chars));
}

// What the program puts on the stream after a construct may rely on its dependences. So those are
// awaited at once, and nowait defers only the wait for what was on the stream before.
EXPORT void __tgt_interop_init(const Ident *ident, int32_t thread, Interop **object, int32_t type,
                               int32_t device, int32_t count, Dependence *dependences,
                               int32_t is_nowait) {
  task_await((Dependences){dependences, count});
  *object = NULL;
  Target *target;
  int number = device == -1 ? omp_get_default_device() : device;
  if (policy_target_for_routine(number, "the interop construct", &target) && target)
    require_in(ident, create(target, type == TYPE_TARGETSYNC, object));
}

typedef struct {
  const Ident *ident;
  Queue *queue;
  bool is_last;
} StreamWait;

static void wait_for_stream(const StreamWait *wait) {
  Error *error = queue_wait_for_mark(wait->queue);
  require_in(wait->ident, wait->is_last ? queue_drain_and_release(wait->queue, error) : error);
}

static int32_t wait_in_task(int32_t thread, HostTask *task) {
  wait_for_stream(task->shareds);
  return 0;
}

static void order(const StreamWait *wait, Dependences dependences, bool is_nowait) {
  task_await(dependences);
  if (!wait->queue) return;
  require_in(wait->ident, queue_mark(wait->queue));
  if (is_nowait)
    task_defer(wait_in_task, wait, sizeof *wait, dependences);
  else
    wait_for_stream(wait);
}

EXPORT void __tgt_interop_use(const Ident *ident, int32_t thread, Interop **object, int32_t device,
                              int32_t count, Dependence *dependences, int32_t is_nowait) {
  const StreamWait wait = {ident, *object ? (*object)->queue : NULL, false};
  order(&wait, (Dependences){dependences, count}, is_nowait);
}

EXPORT void __tgt_interop_destroy(const Ident *ident, int32_t thread, Interop **object,
                                  int32_t device, int32_t count, Dependence *dependences,
                                  int32_t is_nowait) {
  const StreamWait wait = {ident, *object ? (*object)->queue : NULL, true};
  order(&wait, (Dependences){dependences, count}, is_nowait);
  free(*object);
  *object = NULL;
}

static bool is_property(int id) { return id < 0 && id > -PROPERTY_END; }

static Outcome outcome_of(const Interop *object, int id, Outcome wanted) {
  if (!object) return EMPTY;
  if (!is_property(id)) return OUT_OF_RANGE;
  Outcome type = object->properties[-id].type;
  if (type == SUCCESS) return NO_VALUE;
  return type == wanted ? SUCCESS : type;
}

static intptr_t read_as(Outcome type, const Interop *object, int id, int *code) {
  Outcome outcome = outcome_of(object, id, type);
  if (code) *code = outcome;
  return outcome == SUCCESS ? object->properties[-id].bits : 0;
}

EXPORT intptr_t omp_get_interop_int(const Interop *object, int id, int *code) {
  return read_as(IS_INTEGER, object, id, code);
}

EXPORT void *omp_get_interop_ptr(const Interop *object, int id, int *code) {
  return (void *)read_as(IS_POINTER, object, id, code);
}

EXPORT const char *omp_get_interop_str(const Interop *object, int id, int *code) {
  return (const char *)read_as(IS_STRING, object, id, code);
}

EXPORT int omp_get_num_interop_properties(const Interop *object) { return 0; }

EXPORT const char *omp_get_interop_name(const Interop *object, int id) {
  static const char *const names[PROPERTY_END] = {
      NULL,         "fr_id",    "fr_name", "vendor",         "vendor_name",
      "device_num", "platform", "device",  "device_context", "targetsync"};
  return is_property(id) ? names[-id] : NULL;
}

EXPORT const char *omp_get_interop_type_desc(const Interop *object, int id) {
  return object && is_property(id) ? object->properties[-id].type_name : NULL;
}

EXPORT const char *omp_get_interop_rc_desc(const Interop *object, Outcome outcome) {
  switch (outcome) {
  case NO_VALUE: return "the property has no value on this device";
  case SUCCESS: return "success";
  case EMPTY: return "the object is omp_interop_none";
  case OUT_OF_RANGE: return "there is no such property";
  case IS_INTEGER: return "the property is an integer: use omp_get_interop_int";
  case IS_POINTER: return "the property is a pointer: use omp_get_interop_ptr";
  case IS_STRING: return "the property is a string: use omp_get_interop_str";
  case OTHER: return "some other failure";
  }
  return NULL;
}

// The name by which libomp looks for it.
EXPORT const char *omp_get_interop_rec_desc(const Interop *object, Outcome outcome) {
  return omp_get_interop_rc_desc(object, outcome);
}
