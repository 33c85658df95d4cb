// Writes a profile as things happen, in bounded memory. The caller does any locking.
#pragma once

#include "base/vector.h"
#include "observe/profile/stored/format.h"

typedef struct {
  char *path;            // NULL if it is only in memory
  ProfileHeader *header; // the start of PROFILE_MOST_BYTES of address space
  size_t room;           // how much of that may be touched
  uint32_t row_count;
  size_t span_limit;
  VECTOR(ProfileSpan *) blocks;
} ProfileStore;

// Creates the file, which must be new, unless `path` is NULL. The caller fills in who it is about.
MUST_USE Error *profile_store_open(ProfileStore *store, const char *path, size_t span_limit);
void profile_store_close(ProfileStore *store);

// The row's totals stay at one address until the store is closed. NULL if there is no room. Its
// number is the new `row_count`.
ProfileTotals *profile_store_add_row(ProfileStore *store, const ProfileTotals *totals,
                                     const char *name, const char *file);
void profile_store_add_span(ProfileStore *store, RowKind kind, const ProfileSpan *span);

// Adds the checksum to a stored profile, unless its process is still running.
MUST_USE Error *profile_seal(const char *path);
uint64_t profile_checksum(const void *profile, size_t size);
