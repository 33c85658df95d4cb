// What compiled code tells the host runtime about a construct's list item.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
  TYPE_TO = 0x1,
  TYPE_FROM = 0x2,
  TYPE_ALWAYS = 0x4,
  TYPE_DELETE = 0x8,
  TYPE_POINTER_AND_OBJECT = 0x10, // `base` is the address of a pointer to the item
  TYPE_KERNEL_PARAMETER = 0x20,
  TYPE_RETURN_PARAMETER = 0x40,
  TYPE_PRIVATE = 0x80,
  TYPE_LITERAL = 0x100,
  TYPE_IMPLICIT = 0x200,
  TYPE_CLOSE = 0x400,
  TYPE_PRESENT = 0x1000,
  TYPE_HOLD = 0x2000,
  TYPE_ATTACH = 0x4000,
  TYPE_NULL_IF_ABSENT = 0x8000,
};
#define TYPE_STRIDED ((uint64_t)1 << 44) // `begin` is the address of the section's dimensions
// Ferry's passes set these four.
#define TYPE_BASE_BY_ADDRESS ((uint64_t)1 << 43) // `base` is where the program keeps the base
#define TYPE_SECTION ((uint64_t)1 << 45)         // `begin` comes from one of the functions below
#define TYPE_HAS_ADDRESS ((uint64_t)1 << 46) // passed by value: `begin` is the variable's address
#define TYPE_IS_AWAITED ((uint64_t)1 << 47)  // the host leaves the variable to a nowait region
// flang cannot be made to write TYPE_SECTION, so in an update this stands for it. There a NULL
// `begin` is no item at all.
#define TYPE_FLANG_SECTION TYPE_PRIVATE
enum { MEMBER_OF_SHIFT = 48 }; // the bits from here hold the parent's index, plus one

// Outermost first, and then one more that reads {0, 1, element size}. A stride is in bytes, and
// includes the section's step. So for int a[8][8], a[2:3][1:4:2] is {2,3,32} {1,4,8} {0,1,4}.
typedef struct {
  uint64_t lower_bound, count, stride;
} Dimension;

// Each describes a section of a target update, which starts at `first`. The update frees the
// result. The second is for an item whose size is right, but whose step the compiler has dropped.
void *__ferry_strided_section(void *first, size_t rank, const Dimension *dimensions);
void *__ferry_stepped_section(void *first, size_t count, size_t step);

// A bit for each counted parameter that a kernel takes by address, though the compiler passes it by
// value. In the image this follows the kernel's name with the suffix, unless there is no such
// parameter.
typedef struct {
  uint64_t all; // lastprivate or linear
  uint64_t
      counters; // of simd loops, which may be in no clause; the host need not want their values
  uint64_t pointers; // whose first value matters; the address is that of a PointerMove
} Lastprivates;

// A pointer has different values on the host and the device, so only how far it moved comes back.
typedef struct {
  uint64_t first, distance;
} PointerMove;

#define LASTPRIVATES_SUFFIX "_lastprivates"
