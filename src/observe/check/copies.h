// What a copy does to the states. Each call comes before the bytes move, under the records' lock.
#pragma once

#include "observe/check/records/ledger.h"

typedef struct {
  Extent on_host;
  bool to_device;
  bool is_explicit; // an update or a routine, rather than the start or the end of a mapping
  Spot spot;
} Transfer;

// Between the two copies of a mapping that is tracked.
void copies_follow_transfer(Storage *mapping, const Transfer *transfer);
// Any other copy is a write, which takes undefined bytes along.
void copies_follow_plain(Extent from, uintptr_t to, Spot spot);
