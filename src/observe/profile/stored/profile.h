// A stored profile, read back.
#pragma once

#include "base/text.h"
#include "base/vector.h"
#include "image/elf.h"
#include "observe/profile/stored/format.h"

typedef struct {
  ProfileTotals totals;
  const char *name, *file; // in the bytes that were read; either may be empty
} ProfileRow;

typedef struct {
  ProfileHeader header;
  VECTOR(ProfileRow) rows;
  VECTOR(ProfileSpan) spans; // in order of their start
} Profile;

// Trusts nothing in `bytes`, and needs no alignment. Fails with ERROR_DAMAGED, and then leaves
// nothing to free. Every time in the result is small enough for a few to be added up.
MUST_USE Error *profile_read(Bytes bytes, Profile *profile);
void profile_free(Profile *profile);

static inline const ProfileRow *profile_row_of(const Profile *profile, const ProfileSpan *span) {
  return &profile->rows.items[span->row - 1];
}

// "kernel", "upload".
const char *profile_kind_name(RowKind kind);
// Its name, short enough for a sentence or a timeline.
Text profile_row_title(const ProfileRow *row);
