// What an interop object tells about its device, and the routines that read that.
#include "base/export.h"
#include "openmp/routines/interop.h"
#include "runtime/stream/stream.h"

static Property integer(int value) { return (Property){IS_INTEGER, value, "int"}; }
static Property string(const char *value) {
  return (Property){IS_STRING, (intptr_t)value, "const char *"};
}

void interop_describe(const Target *target, Interop *object) {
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
  properties[STREAM] =
      (Property){IS_POINTER, (intptr_t)stream_handle(object->stream), api->stream_type};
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

ALSO_AS_LIBOMP(omp_get_interop_int);
ALSO_AS_LIBOMP(omp_get_interop_ptr);
ALSO_AS_LIBOMP(omp_get_interop_str);
ALSO_AS_LIBOMP(omp_get_num_interop_properties);
ALSO_AS_LIBOMP(omp_get_interop_name);
ALSO_AS_LIBOMP(omp_get_interop_type_desc);
ALSO_AS_LIBOMP(omp_get_interop_rc_desc);
