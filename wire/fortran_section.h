// What Ferry's repairs of flang's host code ask of the runtime about an array in a clause.
#pragma once

#include <stdint.h>

// In a name that `ferry fc` makes for a list item, this and a number follow the program's own name.
#define MADE_NAME_MARK "_ferry"
// Ends the name of a procedure's copy: see flang/concurrent/serial_concurrent.c.
#define FORTRAN_HOST_COPY_SUFFIX MADE_NAME_MARK "0"
// The same for flang/allocations/twins.h. PTX allows no dot in a name that other files see.
#define FORTRAN_TWIN_SUFFIX MADE_NAME_MARK "1"

// `ferry fc` sets these for flang's plugin, with --check and -fdo-concurrent-to-openmp=device.
#define FORTRAN_CHECKS_VARIABLE "ferry_fortran_checks"
#define FORTRAN_CONCURRENT_VARIABLE "ferry_fortran_concurrent"

// Starts the name of a carrier's index: see flang/concurrent/reduce_carriers.h.
#define FORTRAN_CARRIER_PREFIX "ferry_of_"

// Starts the name of a polymorphic scalar's mapper: see flang/maps/scalar_mappers.c.
#define FORTRAN_SCALAR_MAPPER_PREFIX "ferry.scalar."

enum { FORTRAN_MOST_RANK = 15 };

// A stride is in bytes, and may be negative.
typedef struct {
  int64_t lower_bound, extent, stride;
} FortranDimension;

// A descriptor's `version`, and one value of its `attribute`.
enum { FORTRAN_DESCRIPTOR_VERSION = 20240719, FORTRAN_ALLOCATABLE = 2 };

// C's CFI_cdesc_t, as flang lays it out.
typedef struct {
  char *base;
  int64_t element_size;
  int32_t version;
  uint8_t rank, type, attribute, extra;
  FortranDimension dimensions[];
} FortranDescriptor;

typedef struct {
  uint64_t rank;
  FortranDimension dimensions[FORTRAN_MOST_RANK];
} FortranShape;

// For the checker. A descriptor need not have the lower bounds that the procedure has declared.
void __ferry_fortran_note_shape(const FortranDescriptor *array, const int64_t *lower_bounds,
                                const char *name);

// Both count from 0, and both are in the section.
typedef struct {
  int64_t lower, upper;
} FortranRange;

typedef struct {
  int64_t offset, size;  // of the bytes from the section's lowest to its highest, from the base
  int64_t solid_size;    // the size, or 0 if there are gaps between the elements
  FortranRange ranges[]; // which the caller gives, for each dimension
} FortranSection;

// Fills in the section.
void __ferry_fortran_measure(const FortranDescriptor *array, FortranSection *section);
// The same, and its ranges too.
void __ferry_fortran_measure_whole(const FortranDescriptor *array, FortranSection *section);

// These take a section that has been measured.
// Ends the program if it has gaps. `name` is encoded as symbols/source.h reads it.
void __ferry_fortran_refuse_gaps(const FortranSection *section, const char *name);
// As __ferry_strided_section, but NULL if there are no gaps or the update does not run.
void *__ferry_fortran_rows(const FortranDescriptor *array, const FortranSection *section, int runs);

// Ends the program if the array's elements are larger than its declared type.
void __ferry_fortran_refuse_extension(const FortranDescriptor *array, int64_t declared_size,
                                      const char *name);

// Ends the program unless the start of a DO CONCURRENT's assumed-size array is mapped or absent.
void __ferry_fortran_refuse_unmapped(void *base, int device, const char *name);

// The device's `base`, by a mapping of some of the bytes at `offset`. With none, `base` itself.
void *__ferry_fortran_device_address(void *base, int64_t offset, int64_t size, int device);

// Starts the name of a pointer to a module's `declare target` scalar, whose own name follows.
#define FORTRAN_HOME_PREFIX "__ferry_home_of_"
