// Prints each finding once, and enters it in the journal. None of this may run under the records'
// lock, since it asks the dynamic linker.
#pragma once

#include "observe/check/findings/journal.h"
#include "observe/check/records/ledger.h"
#include "symbols/source.h"

MUST_USE Error *report_start(const char *journal_path);
void report_sighting(unsigned sighting);
bool report_wants_races(void);

// The place in the user's own code, rather than in a header of the system's.
SourcePlace report_place_of(Spot spot);

// A finding in the making. `spot` is where it happens, on the calling thread unless `is_past`.
typedef struct {
  Finding finding;
  Spot spot;
  bool is_past;
  const char *variable; // from ledger_intern
} Draft;

// Adds a sentence that ends with the spot's place. One whose place is unknown is left out.
void report_add_detail(Draft *draft, Spot spot, Text text);
// If the like of the draft has been filed, counts it and returns the count. This needs only its
// kind, spot and variable, and is quick.
_Atomic(uint64_t) *report_count_repeat(FindingKind kind, Spot spot, const char *variable);
// Makes the above take the like of this for known, though there is no finding.
_Atomic(uint64_t) *report_dismiss(FindingKind kind, Spot spot, const char *variable);
// Returns the finding's count, as the above will from now on.
_Atomic(uint64_t) *report_file(Draft *draft);
// After a finding that the program cannot survive. Returns only if that is suppressed.
void report_end_program(const Draft *filed);
