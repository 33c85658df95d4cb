// Nonblocking and persistent calls. Their buffers are read when they start, and written when the
// program learns that they have finished. Thread-safe; these take the records' lock.
#pragma once

#include "observe/check/mpi/buffers.h"

// Takes the buffers over.
void requests_add(MpiWord handle, const Buffers *buffers, bool is_persistent);

// The runtime copies the host's bytes to a device. This one needs the lock.
void requests_note_upload(Extent on_host, Spot spot);

// Each passes its call on: see functions.def.
int manage_start(MpiCall *call);
int manage_start_all(MpiCall *call);
int manage_wait(MpiCall *call);
int manage_test(MpiCall *call);
int manage_wait_all(MpiCall *call);
int manage_test_all(MpiCall *call);
int manage_wait_any(MpiCall *call);
int manage_test_any(MpiCall *call);
int manage_some(MpiCall *call);
int manage_free_request(MpiCall *call);
