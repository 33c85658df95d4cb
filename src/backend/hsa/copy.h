// Copies and fills on a stream. Those that the library cannot queue have ended when they return.
#pragma once

#include "backend/backend.h"

Error *copy_with_host(BackendDevice *, BackendStream *, Direction, uintptr_t address, void *host,
                      size_t size);
Error *copy_rows_with_host(BackendDevice *, BackendStream *, Direction, const Rows *rows);
Error *copy_between_gpus(BackendDevice *, BackendStream *, uintptr_t to, uintptr_t from,
                         size_t size);
Error *copy_one_byte_over(BackendDevice *, BackendStream *, uintptr_t address, uint8_t byte,
                          size_t size);
