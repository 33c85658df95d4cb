// Holds the states against the values themselves, which is what keeps a correct program free of
// findings: both sides may have computed the same, or a library may have written unseen. These need
// the records' lock.
#pragma once

#include "observe/check/records/ledger.h"

// Clears STALE on one side of a mapping wherever the other side has the same value.
void values_freshen_where_equal(const Storage *mapping, Extent on_host, bool on_device);

// The record that explains a run of bad bytes, if they are truly so. The run then starts at the
// first that is. If not, the result is NULL and their state is mended.
const Storage *values_confirm(Run *run);
