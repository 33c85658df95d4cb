// Whole files, through descriptors. On failure errno is in the error's text, with no file name.
#pragma once

#include "base/vector.h"

typedef VECTOR(uint8_t) Buffer;

MUST_USE Error *file_write_all(int file, const void *bytes, size_t size);
// These leave a zero byte after the end. The first appends all of a regular file, from its start.
MUST_USE Error *file_read_all(int file, Buffer *buffer);
MUST_USE Error *buffer_append(Buffer *buffer, const void *bytes, size_t size);
