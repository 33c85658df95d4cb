// An ordered map from the first address of a range to a word, as a B+ tree: four cache-friendly
// levels hold a million ranges. The ranges' ends are the caller's to keep, and so is locking.
#pragma once

#include "base/error.h"

typedef struct RangeNode RangeNode;

// All zero is an empty tree.
typedef struct {
  RangeNode *root;
  size_t count;
} RangeTree;

typedef struct {
  bool found;
  uintptr_t key;
  void *value;
} RangeHit;

// Adds `key`, or replaces its value. On failure the tree holds what it held.
MUST_USE Error *range_tree_put(RangeTree *tree, uintptr_t key, void *value);
// Does nothing if `key` is absent.
void range_tree_remove(RangeTree *tree, uintptr_t key);
void range_tree_destroy(RangeTree *tree);

// The value of exactly `key`, or NULL.
void *range_tree_get(const RangeTree *tree, uintptr_t key);
RangeHit range_tree_at_or_before(const RangeTree *tree, uintptr_t key);
RangeHit range_tree_at_or_after(const RangeTree *tree, uintptr_t key);

enum { RANGE_TREE_MOST_WARMED = 16 };
// Starts to load what lookups of `keys` will read, and the `value_size` bytes that each value
// points at. In a large tree their cache misses then overlap, instead of following one another.
void range_tree_warm(const RangeTree *tree, const uintptr_t *keys, size_t count, size_t value_size);
