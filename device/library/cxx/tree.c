// The red-black tree under std::map and std::set, on libstdc++'s nodes. A tree's header is a red
// node whose parent is the root, and whose children are the first and the last node.
#include "device/library/library.h"

enum { RED, BLACK };
enum { LEFT, RIGHT };

typedef struct Node {
  int color;
  struct Node *parent, *child[2];
} Node;

static bool is_red(const Node *node) { return node && node->color == RED; }
static int side_of(const Node *node) { return node->parent->child[RIGHT] == node; }

static bool is_header(const Node *node) {
  return node->color == RED && (!node->parent || node->parent->parent == node);
}

static Node *outermost(Node *node, int side) {
  while (node->child[side]) node = node->child[side];
  return node;
}

// Beyond either end lies the header.
static Node *neighbour(Node *node, int side) {
  if (is_header(node)) return node->child[!side];
  if (node->child[side]) return outermost(node->child[side], !side);
  while (!is_header(node->parent) && side_of(node) == side) node = node->parent;
  return node->parent;
}

OVERRIDABLE Node *_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(Node *node) {
  return neighbour(node, RIGHT);
}
OVERRIDABLE Node *_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base(Node *node) {
  return neighbour(node, RIGHT);
}
OVERRIDABLE Node *_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base(Node *node) {
  return neighbour(node, LEFT);
}
OVERRIDABLE Node *_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base(Node *node) {
  return neighbour(node, LEFT);
}

// Puts `heir`, which may be null, where `node` hangs.
static void take_place(Node *header, const Node *node, Node *heir) {
  if (node->parent == header)
    header->parent = heir;
  else
    node->parent->child[side_of(node)] = heir;
  if (heir) heir->parent = node->parent;
}

static void attach(Node *parent, int side, Node *child) {
  parent->child[side] = child;
  if (child) child->parent = parent;
}

// Lowers `node` towards `side`.
static void rotate(Node *header, Node *node, int side) {
  Node *riser = node->child[!side];
  take_place(header, node, riser);
  attach(node, !side, riser->child[side]);
  attach(riser, side, node);
}

static void mend_two_reds(Node *header, Node *node) {
  while (node->parent != header && is_red(node->parent)) {
    Node *parent = node->parent, *grandparent = parent->parent;
    int side = side_of(parent);
    Node *uncle = grandparent->child[!side];
    grandparent->color = RED;
    if (is_red(uncle)) {
      parent->color = uncle->color = BLACK;
      node = grandparent;
      continue;
    }
    if (side_of(node) != side) rotate(header, parent, side);
    grandparent->child[side]->color = BLACK;
    rotate(header, grandparent, !side);
    break;
  }
  header->parent->color = BLACK;
}

OVERRIDABLE void _ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_(bool goes_left,
                                                                                   Node *node,
                                                                                   Node *parent,
                                                                                   Node *header) {
  int side = goes_left ? LEFT : RIGHT;
  *node = (Node){RED, parent};
  if (parent == header) {
    header->parent = header->child[LEFT] = header->child[RIGHT] = node;
  } else {
    parent->child[side] = node;
    if (header->child[side] == parent) header->child[side] = node;
  }
  mend_two_reds(header, node);
}

// Paths through `node`, which may be null, have one black node too few.
static void mend_missing_black(Node *header, Node *parent, Node *node) {
  for (; parent != header && !is_red(node); node = parent, parent = parent->parent) {
    int side = parent->child[LEFT] != node;
    if (is_red(parent->child[!side])) {
      parent->child[!side]->color = BLACK;
      parent->color = RED;
      rotate(header, parent, side);
    }
    Node *sibling = parent->child[!side];
    if (!is_red(sibling->child[LEFT]) && !is_red(sibling->child[RIGHT])) {
      sibling->color = RED;
      continue;
    }
    if (!is_red(sibling->child[!side])) rotate(header, sibling, !side);
    Node *riser = parent->child[!side];
    riser->color = parent->color;
    parent->color = riser->child[!side]->color = BLACK;
    rotate(header, parent, side);
    return;
  }
  if (node) node->color = BLACK;
}

OVERRIDABLE Node *_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_(Node *node,
                                                                               Node *header) {
  for (int side = LEFT; side <= RIGHT; side++)
    if (header->child[side] == node) header->child[side] = neighbour(node, !side);
  // A node with two children gives its place to its successor, whose own is then vacated.
  Node *vacated =
      node->child[LEFT] && node->child[RIGHT] ? outermost(node->child[RIGHT], LEFT) : node;
  Node *orphan = vacated->child[vacated->child[LEFT] ? LEFT : RIGHT], *parent = vacated->parent;
  int lost_color = vacated->color;
  take_place(header, vacated, orphan);
  if (vacated != node) {
    take_place(header, node, vacated);
    attach(vacated, LEFT, node->child[LEFT]);
    attach(vacated, RIGHT, node->child[RIGHT]);
    vacated->color = node->color;
    if (parent == node) parent = vacated;
  }
  if (lost_color == BLACK) mend_missing_black(header, parent, orphan);
  return node;
}
