#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Error *system_error(void) { return error_new(ERROR_UNAVAILABLE, "%s", strerror(errno)); }

Error *file_write_all(int file, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = write(file, (const char *)bytes + done, size - done);
    if (written < 0 && errno != EINTR) return system_error();
    done += (size_t)MAX(written, 0);
  }
  return NULL;
}

Error *file_read_all(int file, Buffer *buffer) {
  struct stat status;
  if (fstat(file, &status) != 0) return system_error();
  if (!S_ISREG(status.st_mode)) return error_new(ERROR_INVALID, "it is not a regular file");
  TRY(VECTOR_RESERVE(buffer, (size_t)status.st_size + 1));
  for (off_t done = 0; done < status.st_size;) {
    ssize_t got = pread(file, buffer->items + buffer->count, (size_t)(status.st_size - done), done);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) return system_error();
    if (!got) break;
    done += got;
    buffer->count += (size_t)got;
  }
  buffer->items[buffer->count] = 0;
  return NULL;
}

Error *buffer_append(Buffer *buffer, const void *bytes, size_t size) {
  TRY(VECTOR_RESERVE(buffer, size + 1));
  memcpy(buffer->items + buffer->count, bytes, size);
  buffer->count += size;
  buffer->items[buffer->count] = 0;
  return NULL;
}
