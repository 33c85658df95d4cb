#include "base/piece.h"

#include <string.h>

static inline __attribute__((always_inline)) void
copy_each(char *to, size_t to_pitch, const char *from, size_t from_pitch, size_t size, size_t n) {
  for (size_t row = 0; row < n; row++) memmove(to + row * to_pitch, from + row * from_pitch, size);
}

// A row is often one number, and a copy of a constant size is one move and no call.
static void copy_strided(char *to, size_t to_pitch, const char *from, size_t from_pitch,
                         size_t size, size_t count) {
  switch (size) {
  case 4: copy_each(to, to_pitch, from, from_pitch, 4, count); break;
  case 8: copy_each(to, to_pitch, from, from_pitch, 8, count); break;
  default: copy_each(to, to_pitch, from, from_pitch, size, count);
  }
}

void rows_copy_on_host(const Rows *rows, Direction direction) {
  char *device = (char *)rows->device;
  if (direction == TO_DEVICE)
    copy_strided(device, rows->device_pitch, rows->host, rows->host_pitch, rows->size, rows->count);
  else
    copy_strided(rows->host, rows->host_pitch, device, rows->device_pitch, rows->size, rows->count);
}
