// The host's side of one image's mailbox: see wire/mailbox.h. One thread uses it at a time.
#pragma once

#include "runtime/device.h"
#include "runtime/host_call/request.h"
#include "wire/mailbox.h"

// What has arrived of a slot's request, and what is left of its reply.
typedef struct {
  MailWords request, reply;
  size_t replied;
  bool is_too_large;
} Exchange;

typedef struct Mailbox {
  Device *device;
  MailSlot *slots;               // page-locked
  const FortranLibrary *fortran; // of the image's executable or library, or NULL
  Exchange exchanges[MAIL_SLOTS];
  struct Mailbox *next; // belongs to runtime/host_call/server.c
} Mailbox;

MUST_USE Error *mailbox_create(Device *device, Mailbox **mailbox);
MUST_USE Error *mailbox_destroy(Mailbox *mailbox);

// Takes the host's turn at each slot that waits for it, and returns whether any did. A request that
// cannot be served is answered with a failure, and the first such one is kept in
// device->mail_error.
bool mailbox_sweep(Mailbox *mailbox);
