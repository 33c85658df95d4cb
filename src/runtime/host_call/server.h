// The thread that serves a device's mailboxes. It starts with the first kernel that has one, and
// sleeps while no such kernel runs. Each device has its own, so a call that blocks holds up no
// other. It calls no driver. Thread-safe.
#pragma once

#include "runtime/host_call/mailbox.h"

MUST_USE Error *host_call_server_add(Mailbox *mailbox);
// The server has finished with it when this returns.
void host_call_server_remove(Mailbox *mailbox);

// The device's mailboxes are served from each call of the first to the matching one of the second.
MUST_USE Error *host_call_server_begin(Device *device);
// Flushes what kernels have printed, and reports a request that could not be served.
MUST_USE Error *host_call_server_end(Device *device);
