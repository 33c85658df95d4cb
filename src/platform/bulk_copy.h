#pragma once

#include <stddef.h>

// As memcpy, for bytes that this processor will not read soon. Where it can, it writes past the
// caches, and so does not read what it overwrites.
void bulk_copy(void *to, const void *from, size_t size);
