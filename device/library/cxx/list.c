// The ring of nodes under std::list, as libstdc++ lays them out.
#include "device/library/library.h"

typedef struct Node {
  struct Node *next, *previous;
} Node;

#define METHOD(mangled) OVERRIDABLE void _ZNSt8__detail15_List_node_base##mangled

static void join(Node *earlier, Node *later) {
  earlier->next = later;
  later->previous = earlier;
}

METHOD(7_M_hookEPS0_)(Node *node, Node *before) {
  join(before->previous, node);
  join(node, before);
}

METHOD(9_M_unhookEv)(Node *node) { join(node->previous, node->next); }

METHOD(11_M_transferEPS0_S1_)(Node *before, Node *first, Node *end) {
  if (before == end || first == end) return;
  Node *last = end->previous;
  join(first->previous, end);
  join(before->previous, first);
  join(last, before);
}

METHOD(10_M_reverseEv)(Node *head) {
  Node *node = head;
  do {
    *node = (Node){node->previous, node->next};
    node = node->previous;
  } while (node != head);
}

// Gives `head` the ring that `old_head` had, with the links `old`.
static void adopt(Node *head, const Node *old_head, Node old) {
  bool is_empty = old.next == old_head;
  join(head, is_empty ? head : old.next);
  join(is_empty ? head : old.previous, head);
}

METHOD(4swapERS0_S1_)(Node *a, Node *b) {
  Node old_a = *a, old_b = *b;
  adopt(a, b, old_b);
  adopt(b, a, old_a);
}
