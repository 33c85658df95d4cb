#include "runtime/program/jit_cache.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/options.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// An entry is the code, the key and then this.
typedef struct {
  uint64_t code_size, checksum;
  char format[16];
} Trailer;

static const char format[16] = "ferry jit 1";

// The folder may be one that the user keeps other things in. An unfinished entry has a suffix.
static const char entry_pattern[] = "????????????????.ferry-jit*";

static Error *system_error(const char *action) {
  return error_new(ERROR_UNAVAILABLE, "cannot %s: %s", action, strerror(errno));
}

static Error *folder_path(char path[PATH_MAX]) {
  const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  int length;
  if (options.jit_cache)
    length = snprintf(path, PATH_MAX, "%s", options.jit_cache);
  else if (base && *base == '/')
    length = snprintf(path, PATH_MAX, "%s/ferry/jit", base);
  else if (home && *home)
    length = snprintf(path, PATH_MAX, "%s/.cache/ferry/jit", home);
  else
    return error_new(ERROR_UNAVAILABLE, "HOME is not set");
  return length < PATH_MAX ? NULL : error_new(ERROR_INVALID, "its path is too long");
}

// Whoever could write an entry could run code as the user.
static Error *open_folder(char *path, int *folder) {
  for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    mkdir(path, S_IRWXU);
  }
  if (mkdir(path, S_IRWXU) != 0 && errno != EEXIST) return system_error("make the folder");
  struct stat status;
  int opened = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (opened < 0) return system_error("open the folder");
  if (fstat(opened, &status) == 0 && status.st_uid == geteuid() &&
      !(status.st_mode & (S_IWGRP | S_IWOTH))) {
    *folder = opened;
    return NULL;
  }
  close(opened);
  return error_new(ERROR_UNAVAILABLE, "other users can write to the folder");
}

static Error *about_cache(Error *error) {
  if (!error) return NULL;
  char path[PATH_MAX] = "";
  error_free(folder_path(path));
  return error_advise(error_wrap(error, "compiled code is not kept%s%s", *path ? " in " : "", path),
                      "set FERRY_JIT_CACHE to a folder of your own, or FERRY_JIT_CACHE_SIZE to 0");
}

// Each key has one byte of one file, whose lock ends with its holder. Where a file system has no
// locks, work is only done twice.
static void set_lock(const CacheSlot *slot, short type) {
  off_t byte = (off_t)(strtoull(slot->name, NULL, 16) % INT32_MAX);
  struct flock range = {.l_type = type, .l_start = byte, .l_len = 1};
  while (fcntl(slot->lock, F_OFD_SETLKW, &range) != 0 && errno == EINTR) {
  }
}

Error *jit_cache_claim(Bytes key, CacheSlot *slot) {
  *slot = (CacheSlot){.key = key, .folder = -1, .lock = -1};
  if (!options.jit_cache_size) return NULL;
  char path[PATH_MAX];
  TRY(about_cache(folder_path(path)));
  TRY(about_cache(open_folder(path, &slot->folder)));
  snprintf(slot->name, sizeof slot->name, "%016" PRIx64 ".ferry-jit",
           hash_bytes(0, key.data, key.size));
  slot->lock =
      openat(slot->folder, "ferry-jit.lock", O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (slot->lock >= 0) set_lock(slot, F_WRLCK);
  return NULL;
}

// Closing would not unlock if a child has been forked meanwhile.
void jit_cache_give_back(CacheSlot *slot) {
  if (slot->lock >= 0) {
    set_lock(slot, F_UNLCK);
    close(slot->lock);
  }
  if (slot->folder >= 0) close(slot->folder);
}

static Trailer trailer_for(Bytes code) {
  Trailer trailer = {code.size, hash_bytes(0, code.data, code.size)};
  memcpy(trailer.format, format, sizeof format);
  return trailer;
}

// Cuts a sound entry down to its code.
static bool check_entry(Buffer *entry, Bytes key) {
  if (entry->count <= key.size + sizeof(Trailer)) return false;
  const Bytes code = {entry->items, entry->count - key.size - sizeof(Trailer)};
  const Trailer expected = trailer_for(code);
  entry->count = code.size;
  return memcmp(code.data + code.size, key.data, key.size) == 0 &&
         memcmp(code.data + code.size + key.size, &expected, sizeof expected) == 0;
}

bool jit_cache_read(const CacheSlot *slot, Buffer *code) {
  int file =
      slot->folder < 0 ? -1 : openat(slot->folder, slot->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  Error *error = file_read_all(file, code);
  bool is_sound = !error && check_entry(code, slot->key);
  error_free(error);
  if (is_sound)
    futimens(file, NULL); // the time of its last use
  else
    code->count = 0;
  close(file);
  return is_sound;
}

typedef struct {
  uint64_t used, size;
  char name[NAME_MAX + 1];
} Entry;
typedef VECTOR(Entry) Entries;

static int newest_first(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  return (a->used < b->used) - (a->used > b->used);
}

static Error *list_entries(const CacheSlot *slot, DIR *folder, Entries *entries) {
  for (const struct dirent *file; (file = readdir(folder));) {
    struct stat status;
    if (fnmatch(entry_pattern, file->d_name, 0) != 0 ||
        fstatat(slot->folder, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    Entry entry = {(uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec,
                   (uint64_t)status.st_size};
    snprintf(entry.name, sizeof entry.name, "%s", file->d_name);
    TRY(VECTOR_PUSH(entries, entry));
  }
  if (entries->count) qsort(entries->items, entries->count, sizeof(Entry), newest_first);
  return NULL;
}

// It comes after the write, so that the last of many writers leaves the cache within its limit.
static Error *trim(const CacheSlot *slot) {
  int listed = openat(slot->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  DIR *folder = listed < 0 ? NULL : fdopendir(listed);
  if (!folder) {
    Error *error = system_error("list the folder");
    if (listed >= 0) close(listed);
    return error;
  }
  Entries entries = {0};
  Error *error = list_entries(slot, folder, &entries);
  uint64_t total = 0;
  FOR_EACH (entry, &entries) {
    if (!error && (total += entry->size) > options.jit_cache_size)
      unlinkat(slot->folder, entry->name, 0);
  }
  VECTOR_FREE(&entries);
  closedir(folder);
  return error;
}

static Error *write_entry(int file, Bytes key, Bytes code) {
  const Trailer trailer = trailer_for(code);
  TRY(file_write_all(file, code.data, code.size));
  TRY(file_write_all(file, key.data, key.size));
  return file_write_all(file, &trailer, sizeof trailer);
}

// Readers see an entry whole or not at all. One that a power cut damages fails its checksum.
static Error *store(const CacheSlot *slot, Bytes code) {
  Text draft = text_format("%s.%d.%" PRIx64, slot->name, (int)gettid(), clock_now());
  int file =
      openat(slot->folder, draft.chars, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return system_error("make a file");
  Error *error = write_entry(file, slot->key, code);
  if (close(file) != 0 && !error) error = system_error("write a file");
  // Another writer may have removed the draft to make room.
  if (!error && renameat(slot->folder, draft.chars, slot->folder, slot->name) != 0 &&
      errno != ENOENT)
    error = system_error("rename a file");
  if (error) unlinkat(slot->folder, draft.chars, 0);
  return error ? error : trim(slot);
}

Error *jit_cache_write(const CacheSlot *slot, Bytes code) {
  if (slot->folder < 0) return NULL;
  size_t size = code.size + slot->key.size + sizeof(Trailer);
  if (size <= options.jit_cache_size) return about_cache(store(slot, code));
  return error_advise(error_new(ERROR_UNAVAILABLE, "compiled code of %s is too large to be kept",
                                text_of_bytes(size).chars),
                      "raise FERRY_JIT_CACHE_SIZE");
}
