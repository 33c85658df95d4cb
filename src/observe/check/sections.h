// Holds a clause's section against the host's storage that it lies in. This takes the records'
// lock.
#pragma once

#include "observe/check/records/ledger.h"

// Before the table changes. Ends the program rather than let a copy leave that storage.
void sections_check(const Event *event, const EventClause *clause, Spot spot);
