// Finds data that one clause sends again and again, unchanged. Thread-safe.
#pragma once

#include "observe/check/records/ledger.h"

MUST_USE Error *repeats_start(void);
// Before an upload, and after a download. `origin` is the clause that copies.
void repeats_note_upload(const Origin *origin, Extent on_host);
void repeats_note_download(int device, Extent on_host);
