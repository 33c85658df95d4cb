// The calls that the passes add under --check, for mistakes that loads and stores do not show. They
// do nothing unless the program runs under `ferry check`.
#pragma once

#include "wire/fortran_section.h"

#include <stddef.h>

// A scalar with no map clause. `kernel` is a symbol, and `parameter` counts its arguments from 0.
enum { WIDEST_SCALAR = 32 };
// The kernel uses the scalar's value and never sets it.
void __ferry_check_scalar_used(const char *kernel, uint32_t parameter);
// One of the kernel's copies of it is going.
void __ferry_check_scalar_ends(const char *kernel, uint32_t parameter, uint32_t has_changed);
// Stands for a load by which the host only hands a scalar to a kernel or a task.
void __ferry_check_scalar_captured(const void *address, size_t size);

// Local variables of the host. `return_address` is that of their function.
void __ferry_check_array_begins(const void *address, size_t size, const void *return_address);
void __ferry_check_variable_ends(const void *address, size_t size);

// What Fortran's library does with an argument. To compute, it needs every element to be defined.
typedef enum { LIBRARY_READS, LIBRARY_COMPUTES, LIBRARY_WRITES } LibraryUse;

// Each address may be NULL.
void __ferry_check_fortran_bytes(const void *address, size_t size, LibraryUse use);
void __ferry_check_fortran_array(const FortranDescriptor *array, const FortranDescriptor *mask,
                                 LibraryUse use);
// After an actual argument has been copied to contiguous memory, and before it is copied back.
void __ferry_check_fortran_copied_in(const FortranDescriptor *copy, const FortranDescriptor *array);
void __ferry_check_fortran_copying_out(const FortranDescriptor *array,
                                       const FortranDescriptor *copy);
