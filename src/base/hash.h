// Fast hashes, for tables and for noticing change. They are no defence against an adversary.
#pragma once

#include "base/util.h"

// Each of the two arguments is mapped one to one.
static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 29);
}

// Stored profiles hold its results, so a change to it needs a new version of that format.
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
