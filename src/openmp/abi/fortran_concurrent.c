// See wire/fortran_concurrent.h.
#include "wire/fortran_concurrent.h"

#include "base/export.h"
#include "base/log.h"
#include "base/vector.h"
#include "openmp/abi/policy.h"
#include "symbols/source.h"

#include <string.h>

// Arrays that overlap

typedef struct {
  int64_t start, size;
} Reach;

// The bytes from an array's lowest to its highest, but for dimensions that go in multiples of
// `period`. That is 0 for none. The size is 0 if the array has no elements.
static Reach reach_of(const FortranDescriptor *array, int64_t period) {
  Reach reach = {(intptr_t)array->base, array->base ? array->element_size : 0};
  for (size_t d = 0; d < array->rank && reach.size; d++) {
    const FortranDimension *dimension = &array->dimensions[d];
    if (!dimension->extent) return (Reach){0};
    if (period && dimension->stride % period == 0) continue;
    // An assumed size has an extent of -1.
    int64_t length =
        dimension->extent < 0 ? INT64_MAX / 4 : dimension->stride * (dimension->extent - 1);
    reach.start += MIN(length, 0);
    reach.size += labs(length);
  }
  return reach;
}

// As two rows of a matrix do, with the stride of its columns for a period.
static bool take_turns(const FortranDescriptor *first, const FortranDescriptor *second) {
  for (size_t d = 0; d < first->rank; d++) {
    int64_t period = labs(first->dimensions[d].stride);
    if (!period) continue;
    const Reach one = reach_of(first, period), other = reach_of(second, period);
    int64_t distance = ((other.start - one.start) % period + period) % period;
    if (one.size <= distance && other.size <= period - distance) return true;
  }
  return false;
}

EXPORT int __ferry_fortran_may_collide(const FortranDescriptor *first,
                                       const FortranDescriptor *second, const char *loop,
                                       char *flag) {
  const Reach one = reach_of(first, 0), other = reach_of(second, 0);
  if (!one.size || !other.size || one.start + one.size <= other.start ||
      other.start + other.size <= one.start || take_turns(first, second) ||
      take_turns(second, first))
    return false;
  if (__atomic_exchange_n(flag, 1, __ATOMIC_RELAXED)) return true;
  const SourcePlace place = source_of_variable(loop);
  log_line("warning: %s:%u: one thread runs this DO CONCURRENT, because it sets %s, which overlap. "
           "If no two iterations set the same element, name both in `shared`.",
           place.file.chars, place.line, place.name.chars);
  return true;
}

// Variables that a device has no value of

typedef struct {
  const char *user, *used, *place;
  bool is_reached;
} Note;

typedef VECTOR(Note) Notes;

static const char *next_string(const char **text) {
  const char *string = *text;
  *text += strlen(string) + 1;
  return string;
}

static Notes read_notes(const char *text, const char *end) {
  Notes notes = {0};
  while (text < end) {
    Note note = {next_string(&text)};
    note.used = next_string(&text);
    note.place = next_string(&text);
    policy_require(VECTOR_PUSH(&notes, note));
  }
  return notes;
}

static bool is_declare_target(const Notes *notes, const char *variable) {
  FOR_EACH (note, notes) {
    if (!*note->user && strcmp(note->used, variable) == 0) return true;
  }
  return false;
}

// The place of such a use by `procedure` or its callees; NULL if there is none.
static const char *find_stale_use(Notes *notes, const char *procedure) {
  bool is_any = strcmp(procedure, FORTRAN_ANY_CALLEE) == 0;
  FOR_EACH (note, notes) {
    if (note->is_reached || !*note->user || (!is_any && strcmp(note->user, procedure) != 0))
      continue;
    note->is_reached = true;
    if (*note->place && !is_declare_target(notes, note->used)) return note->place;
    const char *place = *note->place ? NULL : find_stale_use(notes, note->used);
    if (place) return place;
  }
  return NULL;
}

static _Noreturn void refuse_use(const char *loop, const char *place) {
  const SourcePlace caller = source_of_variable(loop), use = source_of_variable(place);
  Error *error =
      error_new(ERROR_INVALID,
                "the DO CONCURRENT at %s:%u may call the procedure at %s:%u, which uses "
                "'%s', whose value the device does not have",
                caller.file.chars, caller.line, use.file.chars, use.line, use.name.chars);
  policy_abort(error_advise(error, FORTRAN_STALE_REMEDY, use.name.chars, use.name.chars));
}

// The host, if it runs the loop, has its own values.
EXPORT void __ferry_fortran_refuse_stale(const char *notes, const char *notes_end,
                                         const char *callee, int device, const char *loop,
                                         char *flag) {
  if (__atomic_load_n(flag, __ATOMIC_RELAXED)) return;
  Target *target;
  if (!policy_target_for_routine(device, "do concurrent", true, &target) || !target) return;
  Notes all = read_notes(notes, notes_end);
  const char *place = find_stale_use(&all, callee);
  VECTOR_FREE(&all);
  if (place) refuse_use(loop, place);
  __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
}
