#include "runtime/host_call/mailbox.h"

#include <errno.h>
#include <string.h>

Error *mailbox_create(Device *device, Mailbox **created) {
  const size_t size = MAIL_SLOTS * sizeof(MailSlot);
  Mailbox *mailbox = calloc(1, sizeof *mailbox);
  if (!mailbox) return error_out_of_host_memory();
  uintptr_t slots;
  Error *error = device->backend->allocate(device->handle, MEMORY_HOST, size, &slots);
  if (error) {
    free(mailbox);
    return error_wrap(error, "cannot page-lock a mailbox");
  }
  mailbox->device = device;
  mailbox->slots = memset((void *)slots, 0, size);
  *created = mailbox;
  return NULL;
}

Error *mailbox_destroy(Mailbox *mailbox) {
  const Device *device = mailbox->device;
  Error *error = device->backend->release(device->handle, MEMORY_HOST, (uintptr_t)mailbox->slots);
  for (size_t i = 0; i < MAIL_SLOTS; i++) {
    VECTOR_FREE(&mailbox->exchanges[i].request);
    VECTOR_FREE(&mailbox->exchanges[i].reply);
  }
  free(mailbox);
  return error;
}

// The words are copied before anything looks at them, since the device could still change them.
static Error *receive(Exchange *exchange, const MailSlot *slot) {
  MailWords *request = &exchange->request;
  uint32_t count = __atomic_load_n(&slot->count, __ATOMIC_RELAXED);
  if (!count || count > MAIL_SLOT_WORDS)
    return error_new(ERROR_DAMAGED, "a part of a request has %u words", count);
  exchange->is_too_large |= (request->count + count) * sizeof *slot->words > LARGEST_MAIL;
  if (exchange->is_too_large) return NULL;
  TRY(VECTOR_RESERVE(request, count));
  memcpy(request->items + request->count, slot->words, count * sizeof *slot->words);
  request->count += count;
  return NULL;
}

static Error *send_part(Exchange *exchange, MailSlot *slot) {
  size_t count = MIN(exchange->reply.count - exchange->replied, MAIL_SLOT_WORDS);
  if (!count) return error_new(ERROR_DAMAGED, "more of a reply is asked for than there is");
  memcpy(slot->words, exchange->reply.items + exchange->replied, count * sizeof *slot->words);
  exchange->replied += count;
  return NULL;
}

static Error *answer(const Mailbox *mailbox, Exchange *exchange, MailSlot *slot) {
  TRY(receive(exchange, slot));
  if (exchange->is_too_large)
    return error_advise(
        error_new(ERROR_INVALID, "one call has more than %d MiB of data", LARGEST_MAIL >> 20),
        "split it, or use fwrite");
  exchange->replied = 0;
  TRY(mail_request_serve(exchange->request.items, exchange->request.count, mailbox->fortran,
                         &exchange->reply));
  return send_part(exchange, slot);
}

static Error *take_turn(const Mailbox *mailbox, Exchange *exchange, MailSlot *slot, uint32_t turn) {
  if (turn == MAIL_REQUEST_PART) return receive(exchange, slot);
  if (turn == MAIL_REPLY_PART) return send_part(exchange, slot);
  Error *error = turn == MAIL_REQUEST_END
                     ? answer(mailbox, exchange, slot)
                     : error_new(ERROR_DAMAGED, "a slot has the state %u", turn);
  VECTOR_CLEAR(&exchange->request);
  exchange->is_too_large = false;
  return error;
}

static void refuse(Device *device, MailSlot *slot, Error *error) {
  const uint64_t failure[] = {(uint64_t)-1, EINVAL, 0};
  memcpy(slot->words, failure, sizeof failure);
  if (error_kind(error) == ERROR_DAMAGED)
    error = error_advise(error_wrap(error, "the mailbox is damaged"),
                         "look for writes through stray pointers in device code");
  error = error_reclassify(error_wrap(error, "in a call to the host"), ERROR_DEVICE);
  Error *none = NULL;
  if (!atomic_compare_exchange_strong(&device->mail_error, &none, error)) error_free(error);
}

bool mailbox_sweep(Mailbox *mailbox) {
  bool has_served = false;
  for (size_t i = 0; i < MAIL_SLOTS; i++) {
    MailSlot *slot = &mailbox->slots[i];
    uint32_t turn = __atomic_load_n(&slot->turn, __ATOMIC_ACQUIRE);
    if (turn == MAIL_DEVICES_TURN) continue;
    mailbox->device->has_unflushed_mail = has_served = true;
    Error *error = take_turn(mailbox, &mailbox->exchanges[i], slot, turn);
    if (error) refuse(mailbox->device, slot, error);
    __atomic_store_n(&slot->turn, MAIL_DEVICES_TURN, __ATOMIC_RELEASE);
  }
  return has_served;
}
