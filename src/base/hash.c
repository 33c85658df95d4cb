#include "base/hash.h"

#include <string.h>

// Independent lanes keep the multiplier busy.
enum { LANES = 4 };

static inline void absorb(uint64_t lanes[LANES], const char *bytes, size_t size) {
  uint64_t words[LANES] = {0};
  memcpy(words, bytes, size);
#pragma GCC unroll 4
  for (int i = 0; i < LANES; i++) lanes[i] = hash_mix(lanes[i], words[i]);
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
  uint64_t lanes[LANES] = {1, 2, 3, 4}, hash = hash_mix(seed, size);
  const char *at = bytes;
  for (; size >= sizeof lanes; at += sizeof lanes, size -= sizeof lanes)
    absorb(lanes, at, sizeof lanes);
  if (size) absorb(lanes, at, size);
  for (int i = 0; i < LANES; i++) hash = hash_mix(hash, lanes[i]);
  return hash;
}
