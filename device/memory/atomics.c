// Atomic accesses of any size and alignment, which src/passes/library/wide_atomics.c sends here.
//
// Where the hardware has no instruction, an object is guarded by a sequence lock: a version that is
// odd during a write. Reading and failing to exchange take no lock, so a crowd of threads that
// retry does not hold up the one that can succeed.
#include "device/context.h"
#include "device/lockstep.h"

enum { VERSIONS = 1024 };
static uint32_t versions[VERSIONS];

// Each pointer but `object` is null if the access has no such part, and is the thread's own.
typedef struct {
  size_t size;
  void *object;
  const void *expected, *desired;
  void *old; // may be the same as `expected` or `desired`
} Access;

typedef enum { BUSY, DIFFERENT, DONE } Outcome;

enum { CHUNK = 8 };

static INLINE size_t piece_size(const Access *access) {
  return ((uintptr_t)access->object | access->size) % CHUNK ? 1 : CHUNK;
}

// Volatile accesses pass the caches that other multiprocessors do not keep up to date.
static INLINE uint64_t read_piece(const void *from, size_t size) {
  return size == CHUNK ? *(const volatile uint64_t *)from : *(const volatile uint8_t *)from;
}

static INLINE void write_piece(void *to, size_t size, uint64_t piece) {
  if (size == CHUNK)
    *(volatile uint64_t *)to = piece;
  else
    *(volatile uint8_t *)to = (uint8_t)piece;
}

static INLINE uint64_t get(const void *from, size_t size) {
  uint64_t piece = 0;
  for (size_t i = size; i-- > 0;) piece = piece << 8 | ((const uint8_t *)from)[i];
  return piece;
}

static INLINE void put(void *to, size_t size, uint64_t piece) {
  for (size_t i = 0; i < size; i++) ((uint8_t *)to)[i] = (uint8_t)(piece >> 8 * i);
}

static INLINE bool holds_expected(const Access *access) {
  size_t size = piece_size(access);
  for (size_t at = 0; at < access->size; at += size)
    if (read_piece((char *)access->object + at, size) != get((char *)access->expected + at, size))
      return false;
  return true;
}

static INLINE void transfer(const Access *access, void *old, const void *desired) {
  size_t size = piece_size(access);
  for (size_t at = 0; at < access->size; at += size) {
    uint64_t piece = old ? read_piece((char *)access->object + at, size) : 0;
    if (desired) write_piece((char *)access->object + at, size, get((char *)desired + at, size));
    if (old) put((char *)old + at, size, piece);
  }
}

static INLINE Outcome try_to_write(const Access *access, uint32_t *version, uint32_t seen) {
  if (replace_if(version, seen, seen + 1) != seen) return BUSY;
  gpu_hand_over();
  transfer(access, access->expected ? NULL : access->old, access->desired);
  gpu_hand_over();
  wake_waiters(version, seen + 2);
  return DONE;
}

// It never waits. `expected` is overwritten only with a whole value, so a torn one goes to `spare`.
static OUT_OF_LINE Outcome attempt(const Access *access, void *spare) {
  uint32_t *version = &versions[(uintptr_t)access->object / 16 % VERSIONS], seen = PEEK(version);
  if (seen % 2) return BUSY;
  gpu_hand_over();
  if (access->desired && (!access->expected || holds_expected(access)))
    return try_to_write(access, version, seen);
  transfer(access, spare, NULL);
  gpu_hand_over();
  return PEEK(version) == seen ? DIFFERENT : BUSY;
}

// The lanes leave the loop together. So where they run in lockstep, none can be left waiting with
// the lock while the others spin.
static bool access_with_lock(const Access *access, void *spare) {
  LaneMask lanes = lockstep_lanes();
  Outcome outcome = attempt(access, spare);
  while (lockstep_any(lanes, outcome == BUSY)) {
    gpu_pause();
    if (outcome == BUSY) outcome = attempt(access, spare);
  }
  return outcome == DONE;
}

// Other code may reach the same object with instructions, which take no lock.
#define WITH_INSTRUCTIONS(name, Word)                                                              \
  static INLINE bool name(const Access *access) {                                                  \
    Word *word = access->object,                                                                   \
         old = (Word)(access->expected ? get(access->expected, sizeof old) : 0);                   \
    bool is_done = true;                                                                           \
    if (!access->desired)                                                                          \
      old = PEEK(word);                                                                            \
    else if (!access->expected)                                                                    \
      old = __atomic_exchange_n(word, (Word)get(access->desired, sizeof old), __ATOMIC_RELAXED);   \
    else                                                                                           \
      is_done = __atomic_compare_exchange_n(word, &old, (Word)get(access->desired, sizeof old),    \
                                            false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);            \
    if (access->old) put(access->old, sizeof old, old);                                            \
    return is_done;                                                                                \
  }
WITH_INSTRUCTIONS(access_1, uint8_t)
WITH_INSTRUCTIONS(access_2, uint16_t)
WITH_INSTRUCTIONS(access_4, uint32_t)
WITH_INSTRUCTIONS(access_8, uint64_t)

INLINE bool __ferry_atomic_is_lock_free(size_t size, const void *object) {
  return size <= CHUNK && __builtin_popcountll(size) == 1 && (uintptr_t)object % size == 0;
}

static INLINE bool access_unordered(Access access, void *spare) {
  if (!__ferry_atomic_is_lock_free(access.size, access.object)) {
    Access copy = access;
    bool is_done = access_with_lock(&copy, spare ? spare : access.old);
    if (spare && !is_done) __builtin_memcpy(access.old, spare, access.size);
    return is_done;
  }
  if (access.size == 1) return access_1(&access);
  if (access.size == 2) return access_2(&access);
  return access.size == 4 ? access_4(&access) : access_8(&access);
}

static INLINE bool perform(Access access, void *spare, int order) {
  if (order != __ATOMIC_RELAXED) gpu_fence_system();
  bool is_done = access_unordered(access, spare);
  if (order != __ATOMIC_RELAXED) gpu_fence_system();
  return is_done;
}

INLINE void __ferry_atomic_load(size_t size, void *object, void *old, int order) {
  perform((Access){size, object, .old = old}, NULL, order);
}

INLINE void __ferry_atomic_store(size_t size, void *object, const void *desired, int order) {
  perform((Access){size, object, .desired = desired}, NULL, order);
}

INLINE void __ferry_atomic_exchange(size_t size, void *object, const void *desired, void *old,
                                    int order) {
  perform((Access){size, object, .desired = desired, .old = old}, NULL, order);
}

// `spare` is room for one more value.
INLINE bool __ferry_atomic_compare_exchange(size_t size, void *object, void *expected,
                                            const void *desired, int order, int failure_order,
                                            void *spare) {
  return perform((Access){size, object, expected, desired, expected}, spare, order | failure_order);
}
