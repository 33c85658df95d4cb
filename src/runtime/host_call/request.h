// Doing what one request from device code asks: see wire/mailbox.h. Nothing in it is trusted.
#pragma once

#include "runtime/host_call/fortran.h"
#include "runtime/host_call/reader.h"

// Replaces the contents of `reply`. A call that fails as it would in C is no error; a request that
// no sound device runtime would make is. `fortran` may be NULL.
MUST_USE Error *mail_request_serve(const uint64_t *request, size_t count,
                                   const FortranLibrary *fortran, MailWords *reply);
