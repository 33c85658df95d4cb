// See wire/check_hooks.h.
#include "wire/check_hooks.h"

#include "base/export.h"
#include "observe/check/access.h"
#include "observe/check/checker.h"
#include "observe/check/fortran_arrays.h"
#include "observe/check/records/variables.h"
#include "observe/check/scalars.h"

#define CALLER __builtin_return_address(0)

EXPORT void __ferry_check_scalar_used(const char *kernel, uint32_t parameter) {
  if (checker_link()) scalars_note_use(kernel, parameter);
}

EXPORT void __ferry_check_scalar_ends(const char *kernel, uint32_t parameter,
                                      uint32_t has_changed) {
  if (has_changed && checker_link()) scalars_note_change(kernel, parameter);
}

EXPORT void __ferry_check_scalar_captured(const void *address, size_t size) {
  if (checker_link() && !scalars_is_lost(extent_of((uintptr_t)address, size)))
    access_touch_in_library(address, size, false, CALLER);
}

EXPORT void __ferry_check_array_begins(const void *address, size_t size,
                                       const void *return_address) {
  if (checker_link()) variables_add_local(extent_of((uintptr_t)address, size), return_address);
}

EXPORT void __ferry_check_variable_ends(const void *address, size_t size) {
  if (!checker_link()) return;
  variables_remove_local(extent_of((uintptr_t)address, size));
  scalars_forget(extent_of((uintptr_t)address, size));
}

EXPORT void __ferry_check_fortran_bytes(const void *address, size_t size, LibraryUse use) {
  if (address && checker_link())
    access_touch_in_library(address, size, use == LIBRARY_WRITES, CALLER);
}

static bool is_followed(const FortranDescriptor *array) {
  return array && array->base && checker_link();
}

EXPORT void __ferry_check_fortran_array(const FortranDescriptor *array,
                                        const FortranDescriptor *mask, LibraryUse use) {
  if (is_followed(array)) fortran_arrays_touch(array, is_followed(mask) ? mask : NULL, use, CALLER);
}

EXPORT void __ferry_check_fortran_copied_in(const FortranDescriptor *copy,
                                            const FortranDescriptor *array) {
  if (is_followed(array) && is_followed(copy)) fortran_arrays_copy_in(array, copy);
}

EXPORT void __ferry_check_fortran_copying_out(const FortranDescriptor *array,
                                              const FortranDescriptor *copy) {
  if (is_followed(array) && is_followed(copy)) fortran_arrays_copy_out(array, copy, CALLER);
}
