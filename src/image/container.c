#include "image/container.h"

#include <string.h>

static const uint8_t magic[] = {0x10, 0xff, 0x10, 0xad};

// All offsets count from the magic.
typedef struct {
  uint8_t magic[4];
  uint32_t version;
  uint64_t size, record_offset;
  uint64_t record_count; // in version 1 the size of its one record
} Header;

typedef struct {
  uint16_t image_kind, offload_kind;
  uint32_t flags;
  uint64_t strings_offset, string_count, image_offset, image_size;
} Record;

// Version 2 has the length of the value after each.
typedef struct {
  uint64_t key, value;
} StringPair;

static bool read_at(Bytes bytes, uint64_t offset, void *into, size_t size) {
  if (!fits_in(offset, size, bytes.size)) return false;
  memcpy(into, bytes.data + offset, size);
  return true;
}

static const char *string_at(Bytes bytes, uint64_t offset) {
  if (offset >= bytes.size || !memchr(bytes.data + offset, 0, bytes.size - offset)) return NULL;
  return (const char *)bytes.data + offset;
}

static bool read_strings(Bytes bytes, uint32_t version, const Record *record,
                         Container *container) {
  size_t step = sizeof(StringPair) + (version > 1 ? sizeof(uint64_t) : 0);
  for (uint64_t i = 0; i < record->string_count; i++) {
    StringPair pair;
    if (!read_at(bytes, record->strings_offset + i * step, &pair, sizeof pair)) return false;
    const char *key = string_at(bytes, pair.key), *value = string_at(bytes, pair.value);
    if (!key || !value) return false;
    if (strcmp(key, "triple") == 0) container->triple = value;
    if (strcmp(key, "arch") == 0) container->arch = value;
  }
  return true;
}

bool container_has_magic(Bytes bytes) {
  return bytes.size >= sizeof magic && memcmp(bytes.data, magic, sizeof magic) == 0;
}

static Error *damaged(void) {
  return error_new(ERROR_DAMAGED, "the offload container is damaged or cut short");
}

Error *container_open(Bytes bytes, Container *container) {
  Header header;
  Record record;
  if (!container_has_magic(bytes) || !read_at(bytes, 0, &header, sizeof header)) return damaged();
  if (header.version < 1 || header.version > 2)
    return error_new(ERROR_DAMAGED, "the offload container has version %u, and Ferry reads 1 and 2",
                     header.version);
  if (header.version > 1 && header.record_count != 1)
    return error_advise(
        error_new(ERROR_DAMAGED, "the offload container does not hold exactly one image"),
        "compile it with `ferry cc`");
  if (header.size > bytes.size) return damaged();
  bytes.size = header.size;
  *container = (Container){.size = header.size, .triple = "", .arch = ""};
  if (!read_at(bytes, header.record_offset, &record, sizeof record) ||
      !fits_in(record.image_offset, record.image_size, bytes.size) ||
      !read_strings(bytes, header.version, &record, container))
    return damaged();
  container->image = (Bytes){bytes.data + record.image_offset, record.image_size};
  return NULL;
}
