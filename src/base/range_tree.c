#include "base/range_tree.h"

#include <stdlib.h>
#include <string.h>

enum { FANOUT = 32 };

// In a leaf, slots hold the values. Above, they hold children, and keys[i] is exactly the least key
// under slots[i], so a descent never ends in a leaf that lacks the predecessor. No node is empty.
struct RangeNode {
  int count;
  int height; // 0 for a leaf
  uintptr_t keys[FANOUT];
  void *slots[FANOUT];
};

// The index of the last key <= `key`, or -1. Unused keys are the largest there is, so the search
// has no branch to mispredict. It has two rounds, in each of which no load waits for another.
static int last_at_or_before(const RangeNode *node, uintptr_t key) {
  enum { GROUP = 4 };
  int group = 0, in_group = 0;
#pragma GCC unroll 8
  for (int i = GROUP; i < FANOUT; i += GROUP) group += node->keys[i] <= key;
#pragma GCC unroll 8
  for (int i = 0; i < GROUP; i++) in_group += node->keys[group * GROUP + i] <= key;
  return MIN(group * GROUP + in_group, node->count) - 1;
}

static void cut_to(RangeNode *node, int count) {
  while (node->count > count) node->keys[--node->count] = UINTPTR_MAX;
}

static RangeNode *new_node(int height) {
  RangeNode *node = malloc(sizeof *node);
  if (!node) return NULL;
  node->height = height;
  node->count = FANOUT;
  cut_to(node, 0);
  return node;
}

// A large tree's leaves are not in the cache. Asking for all of one at once makes it a single miss.
static void prefetch(const void *start, size_t size) {
#pragma GCC unroll 16
  for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)start + at);
  __builtin_prefetch((const char *)start + size - 1);
}

static void move_slots(RangeNode *to, int at, const RangeNode *from, int first, int count) {
  memmove(&to->keys[at], &from->keys[first], (size_t)count * sizeof *to->keys);
  memmove((void *)&to->slots[at], (const void *)&from->slots[first],
          (size_t)count * sizeof *to->slots);
}

static void insert_slot(RangeNode *node, int at, uintptr_t key, void *slot) {
  move_slots(node, at + 1, node, at, node->count - at);
  node->keys[at] = key;
  node->slots[at] = slot;
  node->count++;
}

static void erase_slot(RangeNode *node, int at) {
  move_slots(node, at, node, at + 1, node->count - at - 1);
  cut_to(node, node->count - 1);
}

// Splits the full child `at` to make room for `key`. Programs mostly map in rising or falling
// order; cutting beside a key that lies at either end leaves nearly full nodes behind.
static Error *split_child(RangeNode *parent, int at, uintptr_t key) {
  RangeNode *left = parent->slots[at], *right = new_node(left->height);
  if (!right) return error_out_of_host_memory();
  int kept = FANOUT / 2;
  if (key >= left->keys[FANOUT - 1]) kept = FANOUT - FANOUT / 8;
  if (key < left->keys[1]) kept = FANOUT / 8;
  right->count = FANOUT - kept;
  move_slots(right, 0, left, kept, right->count);
  cut_to(left, kept);
  insert_slot(parent, at + 1, right->keys[0], right);
  return NULL;
}

// `node` is not full.
static Error *put_under(RangeTree *tree, RangeNode *node, uintptr_t key, void *value) {
  int at = last_at_or_before(node, key);
  if (!node->height) {
    if (at >= 0 && node->keys[at] == key) {
      node->slots[at] = value;
    } else {
      insert_slot(node, at + 1, key, value);
      tree->count++;
    }
    return NULL;
  }
  at = MAX(at, 0);
  if (((RangeNode *)node->slots[at])->count == FANOUT) {
    TRY(split_child(node, at, key));
    at += key >= node->keys[at + 1];
  }
  TRY(put_under(tree, node->slots[at], key, value));
  node->keys[at] = MIN(node->keys[at], key);
  return NULL;
}

Error *range_tree_put(RangeTree *tree, uintptr_t key, void *value) {
  RangeNode *old = tree->root;
  if (!old || old->count == FANOUT) {
    RangeNode *root = new_node(old ? old->height + 1 : 0);
    if (!root) return error_out_of_host_memory();
    if (old) insert_slot(root, 0, old->keys[0], old);
    tree->root = root;
  }
  return put_under(tree, tree->root, key, value);
}

// Joins children `at` and `at + 1` if both exist and together fill at most half a node.
static void merge_if_sparse(RangeNode *parent, int at) {
  if (at < 0 || at + 1 >= parent->count) return;
  RangeNode *left = parent->slots[at], *right = parent->slots[at + 1];
  if (left->count + right->count > FANOUT / 2) return;
  move_slots(left, left->count, right, 0, right->count);
  left->count += right->count;
  erase_slot(parent, at + 1);
  free(right);
}

static void remove_under(RangeTree *tree, RangeNode *node, uintptr_t key) {
  int at = last_at_or_before(node, key);
  if (at < 0) return;
  if (!node->height) {
    if (node->keys[at] != key) return;
    erase_slot(node, at);
    tree->count--;
    return;
  }
  RangeNode *child = node->slots[at];
  remove_under(tree, child, key);
  if (child->count == 0) {
    erase_slot(node, at);
    free(child);
    return;
  }
  node->keys[at] = child->keys[0];
  if (child->count > FANOUT / 4) return;
  merge_if_sparse(node, at);
  merge_if_sparse(node, at - 1);
}

// An empty leaf stays as the root, so that a table that fills and empties does not allocate.
void range_tree_remove(RangeTree *tree, uintptr_t key) {
  if (!tree->root) return;
  remove_under(tree, tree->root, key);
  while (tree->root->height && tree->root->count == 1) {
    RangeNode *child = tree->root->slots[0];
    free(tree->root);
    tree->root = child;
  }
  if (tree->root->count == 0) tree->root->height = 0;
}

static void free_under(RangeNode *node) {
  for (int i = 0; node->height && i < node->count; i++) free_under(node->slots[i]);
  free(node);
}

void range_tree_destroy(RangeTree *tree) {
  if (tree->root) free_under(tree->root);
  *tree = (RangeTree){0};
}

RangeHit range_tree_at_or_before(const RangeTree *tree, uintptr_t key) {
  for (const RangeNode *node = tree->root; node;) {
    int at = last_at_or_before(node, key);
    if (at < 0) break;
    if (!node->height) return (RangeHit){true, node->keys[at], node->slots[at]};
    if (node->height == 1) prefetch(node->slots[at], sizeof *node);
    node = node->slots[at];
  }
  return (RangeHit){0};
}

RangeHit range_tree_at_or_after(const RangeTree *tree, uintptr_t key) {
  const RangeNode *node = tree->root, *later = NULL; // the nearest subtree to the right of the path
  while (node && node->height) {
    int at = last_at_or_before(node, key);
    at = MAX(at, 0);
    if (at + 1 < node->count) later = node->slots[at + 1];
    node = node->slots[at];
  }
  if (!node) return (RangeHit){0};
  int at = key ? last_at_or_before(node, key - 1) + 1 : 0;
  if (at < node->count) return (RangeHit){true, node->keys[at], node->slots[at]};
  if (!later) return (RangeHit){0};
  while (later->height) later = later->slots[0];
  return (RangeHit){true, later->keys[0], later->slots[0]};
}

void *range_tree_get(const RangeTree *tree, uintptr_t key) {
  RangeHit hit = range_tree_at_or_before(tree, key);
  return hit.found && hit.key == key ? hit.value : NULL;
}

void range_tree_warm(const RangeTree *tree, const uintptr_t *keys, size_t count,
                     size_t value_size) {
  const RangeNode *nodes[RANGE_TREE_MOST_WARMED];
  for (size_t i = 0; i < count; i++) nodes[i] = tree->root;
  for (int height = tree->root ? tree->root->height : -1; height >= 0; height--) {
    for (size_t i = 0; i < count; i++) {
      int at = last_at_or_before(nodes[i], keys[i]);
      nodes[i] = nodes[i]->slots[MAX(at, 0)];
      if (height <= 1) prefetch(nodes[i], height ? sizeof *nodes[i] : value_size);
    }
  }
}
