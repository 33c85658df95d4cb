// What std::hash and the unordered containers need of libstdc++.
#include "device/library/library.h"

static uint64_t folded(uint64_t bits) { return bits ^ bits >> 47; }

static uint64_t little_endian(const uint8_t *bytes, size_t count) {
  uint64_t word = 0;
  while (count--) word = word << 8 | bytes[count];
  return word;
}

// Appleby's MurmurHash64A, so that a hash is the same as on the host.
OVERRIDABLE size_t _ZSt11_Hash_bytesPKvmm(const uint8_t *bytes, size_t size, size_t seed) {
  const uint64_t factor = 0xc6a4a7935bd1e995;
  uint64_t hash = seed ^ size * factor;
  for (; size >= 8; bytes += 8, size -= 8)
    hash = (hash ^ folded(little_endian(bytes, 8) * factor) * factor) * factor;
  if (size) hash = (hash ^ little_endian(bytes, size)) * factor;
  return folded(folded(hash) * factor);
}

typedef struct {
  float most_load;
  size_t capacity; // the elements that fit before the table must grow
} Policy;

static bool is_prime(size_t odd) {
  for (size_t divisor = 3; divisor * divisor <= odd; divisor += 2)
    if (odd % divisor == 0) return false;
  return true;
}

static size_t choose_buckets(Policy *policy, size_t least) {
  if (!least) return 1;
  size_t buckets = least < 3 ? 3 : least | 1;
  while (!is_prime(buckets)) buckets += 2;
  policy->capacity = (size_t)((double)buckets * policy->most_load);
  return buckets;
}

OVERRIDABLE size_t _ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm(Policy *policy,
                                                                        size_t least) {
  return choose_buckets(policy, least);
}

typedef struct {
  bool is_needed;
  size_t buckets;
} Growth;

OVERRIDABLE Growth _ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm(Policy *policy,
                                                                             size_t buckets,
                                                                             size_t count,
                                                                             size_t added) {
  enum { FIRST_BUCKETS = 13 };
  if (count + added <= policy->capacity) return (Growth){false};
  policy->capacity = (size_t)((double)buckets * policy->most_load);
  if (count + added <= policy->capacity && buckets > 1) return (Growth){false};
  size_t needed = (size_t)((double)(count + added) / policy->most_load) + 1;
  size_t least = buckets > 1 ? 2 * buckets : FIRST_BUCKETS;
  return (Growth){true, choose_buckets(policy, needed > least ? needed : least)};
}
