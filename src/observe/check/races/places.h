// What a kernel's memory is, as far as races go. Only for the present agent, and so under the
// kernels' lock.
#pragma once

#include "observe/check/races/present.h"

typedef enum {
  PLACE_UNKNOWN, // libomp's, or another thread's stack: no telling when it changed hands
  PLACE_DEVICE,  // mapped or allocated, or the host's
  PLACE_STATIC,  // in an image
  PLACE_STACK,   // of the kernel or the team
  PLACE_TEAM,    // a static variable that stands for one in each team
  PLACE_HEAP,    // a kernel has allocated it
} PlaceKind;

PlaceKind places_kind_at(uintptr_t address);
// The storage that holds the address, with a size of 0 if it has no record.
Storage places_storage_at(uintptr_t address);

void places_add_local(const Local *local);
void places_add_block(Extent block);
void places_remove_block(uintptr_t start);
