#include "observe/profile/stored/store.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_ROOM = 64 * KIB, FIRST_BIN_SHIFT = 10 };

static Error *cannot_write(const char *path, int reason) {
  return error_new(ERROR_UNAVAILABLE, "cannot write %s: %s", path, strerror(reason));
}

// The disk's blocks are claimed now, since a full disk would otherwise kill the program at a later
// store. No descriptor is kept, which the program might close and use again.
static int make_room(ProfileStore *store, size_t size) {
  if (size <= store->room) return 0;
  if (size > PROFILE_MOST_BYTES) return EFBIG;
  size = MIN(align_up(size + size / 2, LEAST_ROOM), PROFILE_MOST_BYTES);
  if (store->path) {
    int file = open(store->path, O_RDWR | O_CLOEXEC);
    if (file < 0) return errno;
    int reason = posix_fallocate(file, (off_t)store->room, (off_t)(size - store->room));
    close(file);
    if (reason) return reason;
  }
  store->room = size;
  return 0;
}

// The mapping keeps the lock, which tells profile_seal that the process is alive.
static int map(ProfileStore *store) {
  int file = store->path ? open(store->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
  if (store->path && file < 0) return errno;
  int flags = store->path ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void *memory = mmap(NULL, PROFILE_MOST_BYTES, PROT_READ | PROT_WRITE, flags, file, 0);
  int reason = memory == MAP_FAILED ? errno : 0;
  if (memory != MAP_FAILED) store->header = memory;
  if (store->path) {
    flock(file, LOCK_SH);
    close(file);
  }
  return reason;
}

Error *profile_store_open(ProfileStore *store, const char *path, size_t span_limit) {
  *store = (ProfileStore){.span_limit = MIN(span_limit, PROFILE_MOST_SPANS) / 2 * 2};
  if (path && !(store->path = strdup(path))) return error_out_of_host_memory();
  int reason = map(store);
  if (!reason) reason = make_room(store, sizeof *store->header);
  if (reason || !store->header) {
    profile_store_close(store);
    return cannot_write(path ? path : "a profile", reason);
  }
  *store->header = (ProfileHeader){
      .version = PROFILE_VERSION, .size = sizeof *store->header, .bin_shift = FIRST_BIN_SHIFT};
  memcpy(store->header->magic, PROFILE_MAGIC, sizeof store->header->magic);
  return NULL;
}

void profile_store_close(ProfileStore *store) {
  if (store->header) munmap(store->header, PROFILE_MOST_BYTES);
  free(store->path);
  VECTOR_FREE(&store->blocks);
  *store = (ProfileStore){0};
}

// The record is all zero, and no part of the profile until it is committed.
static ProfileRecord *draft(ProfileStore *store, uint32_t type, size_t size) {
  size = align_up(size, sizeof(uint64_t));
  if (make_room(store, store->header->size + sizeof(ProfileRecord) + size)) return NULL;
  ProfileRecord *record = (ProfileRecord *)((char *)store->header + store->header->size);
  *record = (ProfileRecord){type, (uint32_t)size};
  return record;
}

static void *commit(ProfileStore *store, ProfileRecord *record) {
  atomic_thread_fence(memory_order_release);
  store->header->size += sizeof *record + record->size;
  return record + 1;
}

ProfileTotals *profile_store_add_row(ProfileStore *store, const ProfileTotals *totals,
                                     const char *name, const char *file) {
  if (store->row_count == PROFILE_MOST_ROWS) return NULL;
  ProfileRecord *record =
      draft(store, RECORD_ROW, sizeof *totals + strlen(name) + strlen(file) + 2);
  if (!record) return NULL;
  stpcpy(stpcpy(mempcpy(record + 1, totals, sizeof *totals), name) + 1, file);
  store->row_count++;
  return commit(store, record);
}

static bool add_block(ProfileStore *store) {
  Error *error = VECTOR_RESERVE(&store->blocks, 1);
  ProfileRecord *record =
      error ? NULL : draft(store, RECORD_BLOCK, PROFILE_SPANS_IN_BLOCK * sizeof(ProfileSpan));
  error_free(error);
  if (record) VECTOR_PUT(&store->blocks, commit(store, record));
  return record;
}

static void keep_span(ProfileStore *store, const ProfileSpan *span) {
  uint64_t index = store->header->span_count++;
  if (index < store->span_limit && index == store->blocks.count * PROFILE_SPANS_IN_BLOCK &&
      !add_block(store))
    store->span_limit = index;
  size_t half = store->span_limit / 2;
  if (!half) return;
  if (index >= store->span_limit) index = half + index % half;
  store->blocks.items[index / PROFILE_SPANS_IN_BLOCK][index % PROFILE_SPANS_IN_BLOCK] = *span;
}

static void widen_bins(ProfileHeader *header) {
  for (size_t kind = 0; kind < BUSY_KIND_COUNT; kind++) {
    uint64_t *bins = header->busy[kind];
    for (size_t i = 0; i < PROFILE_BINS; i++)
      bins[i] = i < PROFILE_BINS / 2 ? bins[2 * i] + bins[2 * i + 1] : 0;
  }
  header->bin_shift++;
}

void profile_store_add_span(ProfileStore *store, RowKind kind, const ProfileSpan *span) {
  ProfileHeader *header = store->header;
  uint64_t ended = span->began + span->time;
  header->latest = MAX(header->latest, ended);
  keep_span(store, span);
  if ((int)kind >= BUSY_KIND_COUNT) return;
  while (ended >> header->bin_shift >= PROFILE_BINS) widen_bins(header);
  for (uint64_t at = span->began, next; at < ended; at = next) {
    uint64_t bin = at >> header->bin_shift;
    next = MIN((bin + 1) << header->bin_shift, ended);
    header->busy[kind][bin] += next - at;
  }
}

uint64_t profile_checksum(const void *profile, size_t size) {
  size_t start = offsetof(ProfileHeader, size);
  return hash_bytes(0, (const char *)profile + start, size - start);
}

// A file that makes no sense is left for the reader to refuse.
static int seal(int file) {
  struct stat status;
  if (flock(file, LOCK_EX | LOCK_NB) != 0 || fstat(file, &status) != 0) return 0;
  size_t size = (size_t)status.st_size;
  if (size < sizeof(ProfileHeader)) return 0;
  ProfileHeader *header = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (header == MAP_FAILED) return errno;
  size_t used = header->size;
  bool is_sealable = !header->is_sealed && used >= sizeof *header && used <= size;
  if (is_sealable) {
    header->checksum = profile_checksum(header, used);
    header->is_sealed = true;
  }
  munmap(header, size);
  return is_sealable && ftruncate(file, (off_t)used) != 0 ? errno : 0;
}

Error *profile_seal(const char *path) {
  int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return cannot_write(path, errno);
  int reason = seal(file);
  close(file);
  return reason ? cannot_write(path, reason) : NULL;
}
