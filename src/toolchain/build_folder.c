#include "toolchain/build_folder.h"

#include "base/text.h"
#include "command/system.h"
#include "toolchain/command_line.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A record is a folder with a symbolic link for each variable, whose text is the value. A link is
// replaced at one stroke, and `make distcheck` does not count it among the files left behind.
typedef struct {
  const char *record;
  const char *probes;     // the folder in or below which probes run; NULL for the build folder
  const char *configured; // a file that the first complete configuration leaves
} BuildSystem;

enum { CMAKE, MESON, AUTOCONF };
static const BuildSystem build_systems[] = {
    [CMAKE] = {"CMakeFiles/ferry", "CMakeFiles", "CMakeCache.txt"},
    [MESON] = {"meson-private/ferry", "meson-private", "meson-private/coredata.dat"},
    [AUTOCONF] = {".ferry", NULL, "config.status"},
};

typedef struct {
  const char *path;
  const BuildSystem *system; // NULL if there is no such folder
} BuildFolder;

// CMake tries a compiler only once, but reads this file from the build folder at every run.
static const char cmake_hook[] =
    "# Written by Ferry, which records here the FERRY_FOR and FERRY_COMPILER of each run of "
    "CMake.\n"
    "set(ferry_record \"${CMAKE_CURRENT_LIST_DIR}/CMakeFiles/ferry\")\n"
    "if(CMAKE_CURRENT_LIST_DIR STREQUAL CMAKE_BINARY_DIR AND EXISTS \"${ferry_record}/ferry\")\n"
    "  execute_process(COMMAND \"${ferry_record}/ferry\" flags WORKING_DIRECTORY "
    "\"${ferry_record}\"\n"
    "                  OUTPUT_QUIET ERROR_QUIET)\n"
    "endif()\n";

static const char *inside(const char *folder, const char *name) {
  return string_format("%s/%s", folder, name);
}

// NULL above the root, whose own path is empty here.
static const char *parent_of(const char *folder) {
  const char *slash = strrchr(folder, '/');
  return slash ? string_format("%.*s", (int)(slash - folder), folder) : NULL;
}

// A configure script removes confdefs.h as it ends.
static bool autoconf_is_running(const char *folder) {
  return file_exists(inside(folder, "confdefs.h")) && file_exists(inside(folder, "config.log"));
}

static BuildFolder probed_folder(void) {
  const char *here = getcwd(NULL, 0);
  if (here && autoconf_is_running(here)) return (BuildFolder){here, &build_systems[AUTOCONF]};
  for (const char *folder = here; folder; folder = parent_of(folder))
    for (const BuildSystem *system = build_systems; system->probes; system++)
      if (strcmp(basename(folder), system->probes) == 0)
        return (BuildFolder){parent_of(folder), system};
  return (BuildFolder){0};
}

const char *build_folder_being_probed(void) { return probed_folder().path; }

static const char *link_text(const char *path) {
  char text[PATH_MAX];
  ssize_t length = readlink(path, text, sizeof text);
  return length > 0 ? string_format("%.*s", (int)length, text) : NULL;
}

static void set_link(const char *path, const char *text) {
  const char *fresh = string_format("%s.%d", path, getpid());
  mkdir(parent_of(path), ACCESSPERMS);
  if (text ? symlink(text, fresh) == 0 && rename(fresh, path) == 0 : unlink(path) == 0) return;
  die(error_advise(error_new(ERROR_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno)),
                   "give --for and --compiler among the compiler's flags, in place of variables"));
}

static bool holds_a_record(const char *folder) {
  for (size_t i = 0; i < COUNT_OF(build_systems); i++)
    if (file_exists(inside(folder, build_systems[i].record))) return true;
  return false;
}

// Ninja may go by its log and not by an object's time, so those that are surely the build's own are
// removed. Any other is only made older than its source.
static int outdate(const char *path, const struct stat *status, int kind, struct FTW *place) {
  static const struct timespec long_ago[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = 1}};
  if (kind == FTW_D && place->level && holds_a_record(path)) return FTW_SKIP_SUBTREE;
  if (kind != FTW_F) return FTW_CONTINUE;
  if (is_one_of(path, "*/CMakeFiles/*.dir/*.o") ||
      (is_one_of(path, "*.o") && text_ends_with(parent_of(path), ".p")))
    unlink(path);
  else if (is_one_of(path, "*.o *.lo"))
    utimensat(AT_FDCWD, path, long_ago, 0);
  return FTW_CONTINUE;
}

// A PreLoad.cmake of the project's own stays as it is.
static void hook_into_cmake(BuildFolder folder) {
  const char *hook = inside(folder.path, "PreLoad.cmake");
  const char *link = inside(inside(folder.path, folder.system->record), "ferry");
  const char *command = folder_above("/proc/self/exe", 0);
  mkdir(parent_of(link), ACCESSPERMS);
  if (!file_exists(link)) unlink(link);
  if (symlink(command, link) == 0 && !file_exists(hook))
    file_write(hook, (Bytes){(const uint8_t *)cmake_hook, strlen(cmake_hook)});
}

void build_folder_record(const char *variable, const char *value) {
  enum { OPEN_FOLDERS = 16 };
  BuildFolder folder = probed_folder();
  if (!folder.path) return;
  if (folder.system == &build_systems[CMAKE]) hook_into_cmake(folder);
  const char *link = inside(inside(folder.path, folder.system->record), variable);
  const char *before = link_text(link);
  bool was_configured = file_exists(inside(folder.path, folder.system->configured));
  if (value ? before && strcmp(before, value) == 0 : !before || was_configured) return;
  set_link(link, value);
  if (before || was_configured)
    nftw(folder.path, outdate, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT | FTW_ACTIONRETVAL);
}

// What somebody else left in a shared folder such as /tmp does not choose a program to run.
static bool is_trusted(const char *link) {
  struct stat record, here;
  return lstat(link, &record) == 0 && stat(".", &here) == 0 &&
         (record.st_uid == geteuid() || record.st_uid == here.st_uid);
}

// The record outlasts `make distclean`, and then means nothing.
static bool is_in_force(const char *folder, const BuildSystem *system) {
  return system->probes || file_exists(inside(folder, system->configured)) ||
         autoconf_is_running(folder);
}

Recorded build_folder_recall(const char *variable) {
  for (const char *folder = getcwd(NULL, 0); folder; folder = parent_of(folder)) {
    for (size_t i = 0; i < COUNT_OF(build_systems); i++) {
      const char *link = inside(inside(folder, build_systems[i].record), variable);
      if (is_trusted(link) && is_in_force(folder, &build_systems[i]))
        return (Recorded){link_text(link), folder};
    }
  }
  return (Recorded){0};
}
