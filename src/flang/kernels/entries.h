// The items of a target construct, each with the kernel's argument for it.
#pragma once

#include "flang/items.h"

// The regions of a privatizer, which is an omp.private.
enum { INIT_REGION, COPY_REGION, DEALLOC_REGION };

// An attribute of a descriptor's item, whose data is only there for the kernel to copy.
#define PRIVATE_MARK "ferry.private"

typedef struct {
  MlirOperation item;
  size_t place; // among TARGET_MAPS
  MlirValue argument;
} Entry;

// The arguments for TARGET_PRIVATES follow those of the last entry.
intptr_t entry_argument_place(MlirOperation target, size_t place);
Entry entry_at(MlirOperation target, size_t place);
Entry entry_of(MlirOperation target, MlirValue item);
// Whether the kernel gets the value, and not an address.
bool entry_is_copied(Entry entry);
// Whether its variable is, or is part of, a `declare target` variable.
bool entry_is_declare_target(MlirOperation module, Entry entry);
// Puts `item` in the place of an entry, or after the last. Returns the kernel's argument for it.
MlirValue entry_set(MlirOperation target, size_t place, MlirValue item);
