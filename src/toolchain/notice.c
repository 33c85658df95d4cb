#include "toolchain/notice.h"

#include "base/hash.h"
#include "base/log.h"
#include "command/system.h"
#include "toolchain/build_folder.h"
#include "toolchain/command_line.h"
#include "toolchain/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_REMEMBERED = 24 * 60 * 60 };

static const char *occasion(void) {
  const char *outermost = NULL;
  for (Process above = process_numbered(getppid()); above.name;
       above = process_numbered(above.parent))
    if (is_one_of(above.name, "make gmake ninja ninja-build samu")) outermost = above.identity;
  if (outermost) return outermost;
  const char *leader = process_numbered(getsid(0)).identity, *here = getcwd(NULL, 0);
  return string_format("%d %s %s", getsid(0), leader ? leader : "", here ? here : "");
}

// It holds an empty file for each line that has been said. NULL if there is no place for it.
static DIR *open_memory(void) {
  const char *cache = setting("XDG_CACHE_HOME"), *home = setting("HOME");
  if (!cache && home) cache = string_format("%s/.cache", home);
  const char *path = cache ? string_format("%s/ferry/notices", cache) : NULL;
  if (cache) {
    mkdir(cache, S_IRWXU);
    mkdir(string_format("%s/ferry", cache), S_IRWXU);
    mkdir(path, S_IRWXU);
  }
  if (path && access(path, W_OK) == 0) return opendir(path);
  // Packages are built with no home.
  path = string_format(P_tmpdir "/ferry-notices-%u", geteuid());
  mkdir(path, S_IRWXU);
  struct stat status;
  bool is_ours = lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
  return is_ours ? opendir(path) : NULL;
}

static void forget_old(DIR *memory, int folder) {
  struct stat status;
  for (const struct dirent *entry; (entry = readdir(memory));)
    if (fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        status.st_mtime + SECONDS_REMEMBERED < time(NULL))
      unlinkat(folder, entry->d_name, 0);
}

static bool is_new(const char *text) {
  DIR *memory = open_memory();
  int folder = memory ? dirfd(memory) : -1;
  if (folder < 0) return true;
  const char *key = string_format("%s %s", occasion(), text);
  const char *name = string_format("%016" PRIx64, hash_bytes(0, key, strlen(key)));
  forget_old(memory, folder);
  bool was_said = mknodat(folder, name, S_IFREG | S_IRUSR, 0) != 0 && errno == EEXIST;
  closedir(memory);
  return !was_said;
}

// ccache would keep the line with the object, and say it again whenever that is used. It offers
// a way round itself.
static void log_past_cache(const char *severity, const Error *error, const char *outcome) {
  const char *uncached = setting("UNCACHED_ERR_FD");
  int saved = dup(STDERR_FILENO);
  if (saved >= 0 && uncached) dup2((int)strtol(uncached, NULL, 10), STDERR_FILENO);
  log_error(severity, error, outcome);
  if (saved < 0) return;
  dup2(saved, STDERR_FILENO);
  close(saved);
}

void notice(const char *severity, Error *error, const char *outcome) {
  if (!build_folder_being_probed() && is_new(error_cause(error)))
    log_past_cache(severity, error, outcome);
  error_free(error);
}
