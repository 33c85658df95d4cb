#include "observe/profile/rows.h"

#include "base/hash.h"
#include "symbols/source.h"

#include <stdlib.h>
#include <string.h>

static bool is_about_variable(RowKind kind) {
  return kind == ROW_UPLOAD || kind == ROW_DOWNLOAD || kind == ROW_ALLOCATION;
}

// The row's place, with its name in that of the function.
static SourcePlace describe(RowKey key) {
  SourcePlace place = source_of_construct(key.site);
  place.name = text_format("%s", key.subject ? key.subject : "");
  if (is_about_variable(key.kind)) place.name = source_of_variable(key.subject).name;
  unsigned kernel_line = key.kind == ROW_KERNEL ? source_of_kernel(key.subject).line : 0;
  if (kernel_line) place.line = kernel_line;
  return place;
}

// Returns the row's number, or 0.
static uint32_t add(RowIndex *index, RowKey key, uint64_t hash) {
  if (index->store.row_count == PROFILE_MOST_ROWS) return 0;
  SourcePlace place = describe(key);
  Error *error = VECTOR_RESERVE(&index->totals, 1);
  const ProfileTotals empty = {key.kind, key.device, place.line};
  // Two instances of a template may differ anywhere in their names.
  char *function = key.kind == ROW_KERNEL ? source_function_of_kernel(key.subject) : NULL;
  const char *name = function ? function : place.name.chars;
  ProfileTotals *totals =
      error ? NULL : profile_store_add_row(&index->store, &empty, name, place.file.chars);
  free(function);
  error_free(error);
  if (!totals) return 0;
  VECTOR_PUT(&index->totals, totals);
  error_free(range_tree_put(&index->numbers, hash, (void *)(uintptr_t)index->store.row_count));
  return index->store.row_count;
}

// With at most 2^16 rows, two keys share a hash in one run of 2^33.
static uint64_t hash_of(RowKey key) {
  uint64_t hash = hash_mix(hash_mix(0, key.kind), (uint64_t)key.device);
  hash = hash_mix(hash_mix(hash, (uintptr_t)key.site), (uintptr_t)key.caller);
  return key.kind == ROW_REFUSAL ? hash_bytes(hash, key.subject, strlen(key.subject))
                                 : hash_mix(hash, (uintptr_t)key.subject);
}

Row profile_row(RowIndex *index, RowKey key) {
  uint64_t hash = hash_of(key);
  uint32_t number = (uint32_t)(uintptr_t)range_tree_get(&index->numbers, hash);
  if (!number) number = add(index, key, hash);
  if (!number) index->store.header->lost_count++;
  return (Row){number ? index->totals.items[number - 1] : NULL, number};
}

void profile_rows_forget_keys(RowIndex *index) { range_tree_destroy(&index->numbers); }

void profile_rows_close(RowIndex *index) {
  profile_rows_forget_keys(index);
  VECTOR_FREE(&index->totals);
  profile_store_close(&index->store);
}
