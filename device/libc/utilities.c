// The rest of stdlib.h.
#include "device/libc/libc.h"

typedef int Compare(const void *, const void *);

OVERRIDABLE int abs(int n) { return n < 0 ? -n : n; }
OVERRIDABLE long labs(long n) { return n < 0 ? -n : n; }
OVERRIDABLE long long llabs(long long n) { return n < 0 ? -n : n; }

#define DIVISION(name, Type)                                                                       \
  typedef struct {                                                                                 \
    Type quotient, remainder;                                                                      \
  } name##_t;                                                                                      \
  OVERRIDABLE name##_t name(Type a, Type b) { return (name##_t){a / b, a % b}; }
DIVISION(div, int)
DIVISION(ldiv, long)
DIVISION(lldiv, long long)

OVERRIDABLE void *bsearch(const void *key, const void *items, size_t count, size_t size,
                          Compare *compare) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    int order = compare(key, (const char *)items + middle * size);
    if (!order) return (char *)items + middle * size;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

static void swap(char *a, char *b, size_t size) {
  for (size_t i = 0; i < size; i++) {
    char byte = a[i];
    a[i] = b[i];
    b[i] = byte;
  }
}

static void sift_down(char *items, size_t parent, size_t count, size_t size, Compare *compare) {
  for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
    child += child + 1 < count && compare(items + child * size, items + (child + 1) * size) < 0;
    if (compare(items + parent * size, items + child * size) >= 0) return;
    swap(items + parent * size, items + child * size, size);
  }
}

// Heapsort, which needs neither a stack nor the heap.
OVERRIDABLE void qsort(void *items, size_t count, size_t size, Compare *compare) {
  for (size_t i = count / 2; i-- > 0;) sift_down(items, i, count, size, compare);
  while (count-- > 1) {
    swap(items, (char *)items + count * size, size);
    sift_down(items, 0, count, size, compare);
  }
}

// SplitMix64 (Steele, Lea and Flood), whose state is a counter that all threads can draw from.
static uint64_t draws = 1;

OVERRIDABLE void srand(unsigned seed) { __atomic_store_n(&draws, seed, __ATOMIC_RELAXED); }

OVERRIDABLE int rand(void) {
  uint64_t bits = __atomic_add_fetch(&draws, 0x9e3779b97f4a7c15, __ATOMIC_RELAXED);
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (int)(bits >> 33);
}
