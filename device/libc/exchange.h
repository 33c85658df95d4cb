// One thread's use of a slot that it holds: writing a request, and reading the reply.
#pragma once

#include "device/libc/mail.h"

// Returns the reply's result. It waits for the host alone, and never for another thread.
int64_t exchange_mail(volatile MailSlot *slot, uint32_t *lock, Mail *mail);
