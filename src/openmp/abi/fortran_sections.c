// See wire/fortran_section.h.
#include "base/export.h"
#include "observe/check/checker.h"
#include "observe/check/records/shapes.h"
#include "openmp/abi/policy.h"
#include "symbols/source.h"
#include "wire/fortran_section.h"
#include "wire/map_type.h"

EXPORT void __ferry_fortran_note_shape(const FortranDescriptor *array, const int64_t *lower_bounds,
                                       const char *name) {
  if (!checker_link() || !array->base) return;
  FortranShape shape = {array->rank};
  for (size_t d = 0; d < array->rank; d++) {
    shape.dimensions[d] = array->dimensions[d];
    shape.dimensions[d].lower_bound = lower_bounds[d];
  }
  shapes_note((uintptr_t)array->base, name, &shape);
}

static int64_t count_of(const FortranRange *range) { return range->upper - range->lower + 1; }

static bool is_empty(const FortranDescriptor *array, const FortranSection *section) {
  for (size_t d = 0; d < array->rank; d++)
    if (count_of(&section->ranges[d]) <= 0) return true;
  return !array->base;
}

EXPORT void __ferry_fortran_measure(const FortranDescriptor *array, FortranSection *section) {
  *section = (FortranSection){0};
  if (is_empty(array, section)) return;
  int64_t bytes = section->size = array->element_size;
  for (size_t d = 0; d < array->rank; d++) {
    const FortranRange *range = &section->ranges[d];
    int64_t stride = array->dimensions[d].stride;
    section->offset += stride * (stride < 0 ? range->upper : range->lower);
    section->size += labs(stride) * (count_of(range) - 1);
    bytes *= count_of(range);
  }
  if (bytes == section->size) section->solid_size = bytes;
}

EXPORT void __ferry_fortran_measure_whole(const FortranDescriptor *array, FortranSection *section) {
  for (size_t d = 0; d < array->rank; d++)
    section->ranges[d] = (FortranRange){0, array->dimensions[d].extent - 1};
  __ferry_fortran_measure(array, section);
}

static bool has_gaps(const FortranSection *section) { return section->size != section->solid_size; }

static _Noreturn void refuse(const char *name, const char *fault, const char *remedy) {
  SourcePlace item = source_of_variable(name);
  policy_abort(error_advise(error_new(ERROR_INVALID, "the clause at %s:%u cannot map '%s', %s",
                                      item.file.chars, item.line, item.name.chars, fault),
                            "%s", remedy));
}

EXPORT void __ferry_fortran_refuse_gaps(const FortranSection *section, const char *name) {
  if (has_gaps(section))
    refuse(name, "which is not contiguous",
           "map the whole array, and move a part of it with `!$omp target update`");
}

EXPORT void __ferry_fortran_refuse_extension(const FortranDescriptor *array, int64_t declared_size,
                                             const char *name) {
  if (array->base && array->element_size > declared_size)
    refuse(name, "whose elements extend its declared type", "map it inside a `select type`");
}

EXPORT void __ferry_fortran_refuse_unmapped(void *base, int device, const char *name) {
  Target *target;
  if (!base || !policy_target_for_routine(device, "do concurrent", true, &target) || !target)
    return;
  uintptr_t there = 0;
  policy_require(map_translate_part(target->table, (uintptr_t)base, 1, &there));
  if (there) return;
  SourcePlace item = source_of_variable(name);
  policy_abort(error_advise(
      error_new(ERROR_INVALID, "the DO CONCURRENT at %s:%u cannot map '%s', whose size is assumed",
                item.file.chars, item.line, item.name.chars),
      "declare its last bound in place of `*`, or map it first with `!$omp target data`"));
}

EXPORT void *__ferry_fortran_rows(const FortranDescriptor *array, const FortranSection *section,
                                  int runs) {
  if (!runs || !has_gaps(section)) return NULL;
  Dimension outermost_first[FORTRAN_MOST_RANK + 1];
  for (size_t d = 0; d < array->rank; d++)
    outermost_first[array->rank - 1 - d] = (Dimension){0, (uint64_t)count_of(&section->ranges[d]),
                                                       (uint64_t)labs(array->dimensions[d].stride)};
  outermost_first[array->rank] = (Dimension){0, 1, (uint64_t)array->element_size};
  return __ferry_strided_section(array->base + section->offset, array->rank, outermost_first);
}

EXPORT void *__ferry_fortran_device_address(void *base, int64_t offset, int64_t size, int device) {
  Target *target;
  if (!base || !policy_target_for_routine(device, "use_device_addr", true, &target) || !target)
    return base;
  target->device->has_shown_addresses = true;
  uintptr_t there = 0;
  policy_require(
      map_translate_part(target->table, (uintptr_t)base + (uintptr_t)offset, (size_t)size, &there));
  return there ? (void *)(there - (uintptr_t)offset) : base;
}
