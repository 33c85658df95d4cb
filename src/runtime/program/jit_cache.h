// Compiled images on disk, in a folder that only the user may write to. Any number of threads and
// processes may use it at once. An entry holds its whole key and a checksum, so a collision of
// names or a damaged file is only a miss. See docs/jit.md.
#pragma once

#include "base/file.h"
#include "image/elf.h"

// One key's place in the cache. Whoever else asks for it waits until it is given back, and then
// finds what was stored.
typedef struct {
  Bytes key; // borrowed
  char name[32];
  int folder, lock; // descriptors, or -1
} CacheSlot;

// The slot must be given back even on failure. If the cache is off, it then holds nothing and
// stores nothing.
MUST_USE Error *jit_cache_claim(Bytes key, CacheSlot *slot);
void jit_cache_give_back(CacheSlot *slot);

// `code` is empty before, and after a miss.
bool jit_cache_read(const CacheSlot *slot, Buffer *code);
// Makes room by removing the entries that have gone unused for longest.
MUST_USE Error *jit_cache_write(const CacheSlot *slot, Bytes code);
