// The bytes that a buffer of MPI's covers. Thread-safe; these take the records' lock.
#pragma once

#include "base/vector.h"
#include "observe/check/mpi/call.h"
#include "observe/check/records/shadow.h"

typedef VECTOR(Extent) Extents;

typedef struct {
  Extents extents; // item after item
  size_t unit;     // a message that ends within so many bytes has filled nobody knows which
} Footprint;

// Adds `count` items of the type, from item number `first` of the buffer on.
void datatypes_add(Footprint *footprint, MpiWord buffer, int64_t first, int64_t count,
                   MpiWord type);
// The bytes of data in an item.
int64_t datatypes_size(MpiWord type);

int manage_free_type(MpiCall *call);
