#include "backend/host/loader.h"

#include "base/file.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// The dynamic linker knows an object by its path, and a debugger reads the symbols from there. So
// the file stays open while the object is loaded, and the path names the process by number:
// /proc/self would be the debugger.
struct LoadedObject {
  const Image *image;
  int file;
  struct stat identity; // of the file
  Text path;
  void *handle;
};

static Error *system_error(const char *action) {
  return error_new(ERROR_UNAVAILABLE, "cannot %s: %s", action, strerror(errno));
}

static bool is_loaded(const char *path) {
  void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  if (handle) dlclose(handle);
  return handle;
}

// An object can outlive its file, if it cannot be unloaded or the program closed every descriptor.
// Its path would then give the old object again, so this moves on to a number that is unknown.
static Error *choose_path(LoadedObject *object) {
  for (;;) {
    object->path = text_format("/proc/%d/fd/%d", (int)getpid(), object->file);
    // In a PID namespace that shares its parent's /proc, the number names another process.
    if (access(object->path.chars, R_OK) != 0)
      object->path = text_format("/proc/self/fd/%d", object->file);
    if (!is_loaded(object->path.chars)) return NULL;
    int moved = fcntl(object->file, F_DUPFD_CLOEXEC, object->file + 1);
    if (moved < 0) return system_error("hold the image in memory");
    close(object->file);
    object->file = moved;
  }
}

static Error *link_object(LoadedObject *object) {
  object->file = memfd_create("ferry-device-image", MFD_CLOEXEC);
  if (object->file < 0 || fstat(object->file, &object->identity) != 0)
    return system_error("hold the image in memory");
  const Bytes *bytes = &object->image->bytes;
  TRY(error_wrap(file_write_all(object->file, bytes->data, bytes->size),
                 "cannot hold the image in memory"));
  TRY(choose_path(object));
  object->handle = dlopen(object->path.chars, RTLD_NOW | RTLD_LOCAL);
  if (object->handle) return NULL;
  const char *reason = dlerror();
  if (text_starts_with(reason, object->path.chars)) reason += strlen(object->path.chars) + 2;
  return error_advise(error_new(ERROR_UNAVAILABLE, "%s", reason),
                      "link all that the device code calls, and check that /proc is mounted");
}

Error *loader_open(const Image *image, LoadedObject **opened) {
  LoadedObject *object = calloc(1, sizeof *object);
  if (!object) return error_out_of_host_memory();
  object->image = image;
  Error *error = link_object(object);
  if (error)
    loader_close(object);
  else
    *opened = object;
  return error;
}

// The program may have closed every descriptor, and given the number to a file of its own.
static bool still_has_file(const LoadedObject *object) {
  struct stat now;
  return object->file >= 0 && fstat(object->file, &now) == 0 &&
         now.st_dev == object->identity.st_dev && now.st_ino == object->identity.st_ino;
}

void loader_close(LoadedObject *object) {
  if (object->handle) dlclose(object->handle);
  if (still_has_file(object)) close(object->file);
  free(object);
}

static uintptr_t load_address(const LoadedObject *object) {
  struct link_map *map;
  dlinfo(object->handle, RTLD_DI_LINKMAP, (void *)&map);
  return map->l_addr;
}

// Not dlsym, which would look in the libraries that the object needs as well.
Error *loader_find(const LoadedObject *object, const char *name, void **address) {
  const ElfSymbol *symbol = image_find_symbol(object->image, name);
  if (!symbol) return error_new(ERROR_INVALID, "the image does not define %s", name);
  *address = (void *)(load_address(object) + symbol->entry.st_value);
  return NULL;
}

Error *loader_rebind(LoadedObject *object, ImportFinder *find, const void *context) {
  return library_rebind(object->handle, find, context);
}
