// Sharing the mailbox's slots among threads. The locks are in device memory, since an atomic update
// of host memory needs support from the bus.
#include "device/libc/mail.h"

#include "device/context.h"
#include "device/libc/exchange.h"
#include "device/lockstep.h"
#include "device/support/services.h"

static volatile char mark __asm__(MAILBOX_MARK);
static uint32_t locks[MAIL_SLOTS];
static int SHARED error_numbers[MOST_THREADS];

OVERRIDABLE INLINE int *__errno_location(void) { return (int *)&error_numbers[flat_thread_id()]; }

static bool try_slot(uint32_t slot, Mail *mail, int64_t *result) {
  if (PEEK(&locks[slot]) || replace_if(&locks[slot], 0, 1)) return false;
  gpu_hand_over();
  *result = exchange_mail((MailSlot *)__ferry_services.mailbox + slot, &locks[slot], mail);
  gpu_fence_system();
  wake_waiters(&locks[slot], 0);
  return true;
}

// Lanes in lockstep leave the loop together. Were each to leave by itself, the compiler could put
// off its use of the slot until the others had left too, and they may be waiting for that slot.
__attribute__((noinline)) int64_t mail_call_if_served(Mail *mail) {
  int64_t result = -1;
  if (!__ferry_services.mailbox) return result;
  uint32_t slot = flat_block_id() * gpu_block_size(0) + flat_thread_id();
  LaneMask lanes = lockstep_lanes();
  for (bool is_done = false;; gpu_pause()) {
    if (!is_done) is_done = try_slot(slot++ % MAIL_SLOTS, mail, &result);
    if (!lockstep_any(lanes, !is_done)) return result;
  }
}

int64_t mail_call(Mail *mail) {
  (void)mark;
  int64_t result = mail_call_if_served(mail);
  if (mail->error) errno = mail->error;
  return result;
}
