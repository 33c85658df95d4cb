// What a construct asks of the mapping table, with every compiler's habits already ironed out.
// The order of items does not matter, except that a private item comes before attachments in it.
#pragma once

#include "base/vector.h"

typedef enum {
  ITEM_DATA,    // storage to map. With no size, it is only looked up.
  ITEM_PRIVATE, // storage for this construct alone, which the table never sees
  ITEM_ATTACH,  // a pointer at `begin`, whose device copy is to point at the device's `target`
} ItemKind;

enum {
  MAP_TO = 1 << 0,
  MAP_FROM = 1 << 1,
  MAP_ALWAYS = 1 << 2,
  MAP_DELETE = 1 << 3,
  MAP_PRESENT = 1 << 4,
  MAP_CLOSE = 1 << 5,    // gets a copy even under unified shared memory
  MAP_HOLD = 1 << 6,     // uses the count that `delete` does not reset
  MAP_IMPLICIT = 1 << 7, // may overlap a mapping in part
  MAP_UNCOUNTED = 1 << 8,
  // Some members of a struct. A later one may need more alignment than the first.
  MAP_PART_OF_STRUCT = 1 << 9,
  MAP_NULL_IF_ABSENT = 1 << 10, // the result, instead of the host's address
  // Attach only if the target is present, and it or the pointer is new. Otherwise an attachment is
  // made whenever the pointer's device copy would change.
  MAP_ATTACH_IF_NEW = 1 << 11,
  MAP_ATTACH_IN_PRIVATE = 1 << 12, // the pointer lies in the latest private item
  // An update moves a Fortran object's allocatable components too. It changes no count, so this is
  // a bit that flang can be made to write and that has no other meaning there.
  MAP_WITH_COMPONENTS = MAP_HOLD,
};

enum { NO_RESULT = -1 };

typedef struct {
  ItemKind kind;
  uint32_t flags;
  uintptr_t base; // what the program indexes from; for an attachment, the pointer's value
  uintptr_t begin;
  size_t size;      // for an attachment, a Fortran descriptor's if more than a pointer's
  const char *name; // encoded as symbols/source.h reads it; may be NULL
  union {
    struct {
      uintptr_t target;
      uint32_t target_use; // the planner's own
    };
    struct {
      size_t row_count, pitch; // a strided update moves `size` bytes that many times; 0 if not one
    };
  };
  int32_t result; // which of the plan's results receives the device's `base`
  uint32_t use;   // the planner's own
} MapItem;

typedef VECTOR(MapItem) MapItems;

// Mappings that no construct made, and that none removes.
typedef enum {
  BINDING_GLOBAL = 1, // a declare-target variable
  BINDING_ASSOCIATED, // by omp_target_associate_ptr
} Binding;
