#include "openmp/abi/warnings.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/range_tree.h"
#include "platform/lock.h"

#include <ctype.h>
#include <string.h>

enum { MOST_OF_A_KIND = 64 };

static Lock lock = LOCK(WARNINGS);
static RangeTree printed; // by the hash of the cause
static RangeTree counts;  // of those, by the hash of the kind

static size_t length_of_word(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
  return MAX(length, 1);
}

// Digits inside a name, such as a kernel's, are part of the kind.
static uint64_t hash_of_kind(const char *cause) {
  uint64_t hash = 0;
  for (size_t length; *cause; cause += length) {
    length = length_of_word(cause);
    if (!isdigit((unsigned char)*cause)) hash = hash_bytes(hash, cause, length);
  }
  return hash;
}

// With no memory to note a warning, it may be printed again.
Mention warnings_note(const Error *error) {
  const char *cause = error_cause(error);
  uintptr_t whole = hash_bytes(0, cause, strlen(cause)), kind = hash_of_kind(cause);
  HOLD(&lock);
  uintptr_t count = (uintptr_t)range_tree_get(&counts, kind);
  if (count == MOST_OF_A_KIND || range_tree_get(&printed, whole)) return MENTION_NONE;
  error_free(range_tree_put(&counts, kind, (void *)++count));
  error_free(range_tree_put(&printed, whole, &printed));
  return count == MOST_OF_A_KIND ? MENTION_LAST : MENTION_FIRST;
}

void warnings_print(Mention mention, const Error *error, const char *outcome) {
  if (mention != MENTION_NONE) log_error("warning", error, outcome);
  if (mention == MENTION_LAST)
    log_line("note: that makes %d warnings that differ only in their numbers. No more like them "
             "are shown.",
             MOST_OF_A_KIND);
}
