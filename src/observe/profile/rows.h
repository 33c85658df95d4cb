// Finds the profile's row for an event, and makes it when it is new. Only then is any text read.
// The caller does any locking.
#pragma once

#include "base/range_tree.h"
#include "observe/profile/stored/store.h"

// Rows are told apart by these addresses alone, and merged by their text when they are read.
typedef struct {
  RowKind kind;
  int device;
  const char *site;   // encoded; may be NULL
  const void *caller; // stands in for a site that names no file; may be NULL
  // A kernel's symbol, an encoded variable, or else plain text. Only a refusal's may be temporary.
  const char *subject;
} RowKey;

typedef struct {
  ProfileTotals *totals; // NULL if there is no room for the row
  uint32_t number;
} Row;

typedef struct {
  ProfileStore store;
  RangeTree numbers; // by the hash of a key
  VECTOR(ProfileTotals *) totals;
} RowIndex;

Row profile_row(RowIndex *index, RowKey key);
// For when a library goes, since another's strings may come to lie at the same addresses.
void profile_rows_forget_keys(RowIndex *index);
void profile_rows_close(RowIndex *index);
