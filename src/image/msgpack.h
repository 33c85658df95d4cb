// A reader of MessagePack that trusts nothing. After anything that it was not asked for, it is
// damaged for good, and yields zeros and empty strings.
#pragma once

#include "image/elf.h"

typedef struct {
  Bytes rest;
  bool is_damaged;
} Msgpack;

// An integer from 0 to UINT32_MAX, or a boolean as 0 or 1.
uint32_t msgpack_number(Msgpack *reader);
Bytes msgpack_string(Msgpack *reader);
// These two return the number of items, or of pairs, that follow.
size_t msgpack_array(Msgpack *reader);
size_t msgpack_map(Msgpack *reader);
// One value of any kind, with all that it holds.
void msgpack_skip(Msgpack *reader);

bool msgpack_is(Bytes string, const char *text);
