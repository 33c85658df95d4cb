// Many small objects of one size, with no header for each. The caller does any locking.
#pragma once

#include "base/util.h"

typedef struct {
  size_t object_size; // a multiple of a pointer's size
  void *unused;       // list through the first word of each unused object
  void *pages;        // list through the first word of each page
} Arena;

#define ARENA_OF(Type) ((Arena){.object_size = sizeof(Type)})

// A zeroed object, or NULL if memory is out.
MUST_USE void *arena_take(Arena *arena);
// Keeps the object for the next taker. Memory goes back to the system only in arena_destroy.
void arena_give_back(Arena *arena, void *object);
void arena_destroy(Arena *arena);
