#include "command/system.h"

#include "base/log.h"
#include "base/text.h"
#include "image/bitcode.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *setting(const char *variable) {
  const char *value = getenv(variable);
  return value && *text_trimmed(value).chars ? text_copy_trimmed(value) : NULL;
}

bool bytes_start_with(Bytes bytes, const char *text) {
  return bytes.size && bytes.size >= strlen(text) && memcmp(bytes.data, text, strlen(text)) == 0;
}

bool bytes_mention(Bytes bytes, const char *text) {
  return bytes.size && memmem(bytes.data, bytes.size, text, strlen(text));
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

static bool is_regular(const char *path, struct stat *status) {
  return stat(path, status) == 0 && S_ISREG(status->st_mode);
}

Error *file_map(const char *path, Bytes *bytes) {
  struct stat status;
  if (file_exists(path) && !is_regular(path, &status))
    return error_new(ERROR_INVALID, "%s is not a regular file", path);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0 || fstat(file, &status) != 0)
    return error_new(ERROR_INVALID, "cannot read %s: %s", path, strerror(errno));
  size_t size = (size_t)status.st_size;
  const void *data = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : "";
  close(file);
  if (data == MAP_FAILED) return error_new(ERROR_INVALID, "cannot map %s into memory", path);
  *bytes = (Bytes){data, size};
  return NULL;
}

bool file_is_bitcode(const char *path) {
  Bytes file = {0};
  error_free(file_map(path, &file));
  return bitcode_has_magic(file);
}

void file_write(const char *path, Bytes bytes) {
  FILE *file = fopen(path, "w");
  bool is_written = file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
  if (!file || fclose(file) != 0 || !is_written)
    die(error_new(ERROR_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno)));
}

static bool is_runnable(const char *path) {
  struct stat status;
  return is_regular(path, &status) && access(path, X_OK) == 0;
}

static bool is_masquerade(const char *path) {
  return !text_ends_with(path, "/ccache") && text_ends_with(folder_above(path, 0), "/ccache");
}

char *program_find(const char *name) {
  if (strchr(name, '/')) return is_runnable(name) ? string_format("%s", name) : NULL;
  const char *path = getenv("PATH");
  Words folders = {0};
  words_add_split(&folders, path ? path : "/usr/bin:/bin", ":");
  FOR_EACH (folder, &folders) {
    char *candidate = string_format("%s/%s", *folder, name);
    if (is_runnable(candidate) && !is_masquerade(candidate)) return candidate;
  }
  return NULL;
}

char *folder_above(const char *path, int levels) {
  char *folder = realpath(path, NULL);
  if (!folder) die(error_new(ERROR_INVALID, "cannot resolve %s: %s", path, strerror(errno)));
  while (levels--) folder = dirname(folder);
  return folder;
}

const char *library_folder(void) {
  return string_format("%s/lib", folder_above("/proc/self/exe", 2));
}

const char *support_folder(void) { return string_format("%s/ferry", library_folder()); }

const char *support_path(const char *name) {
  return string_format("%s/%s", support_folder(), name);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
  return remove(path);
}

static char *temporary;
static void remove_temporary(void) { nftw(temporary, remove_one, 1, FTW_DEPTH | FTW_PHYS); }

bool temporary_folder_exists(void) { return temporary; }

const char *temporary_folder(void) {
  if (temporary) return temporary;
  const char *parent = setting("TMPDIR") ? setting("TMPDIR") : P_tmpdir;
  if (!(temporary = mkdtemp(string_format("%s/ferry-XXXXXX", parent))))
    die(error_advise(
        error_new(ERROR_UNAVAILABLE, "cannot make a folder in %s: %s", parent, strerror(errno)),
        "set TMPDIR to one that can be written"));
  atexit(remove_temporary);
  return temporary;
}

// Returns whether the program ran and succeeded. *text is NULL if it wrote nothing to `file`.
static bool capture(Words *command, int file, char **text) {
  int ends[2];
  *text = NULL;
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], file);
  pid_t child;
  int status =
      posix_spawnp(&child, command->items[0], &actions, NULL, words_as_argv(command), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  char *output = NULL;
  size_t size = 0;
  FILE *stream = fdopen(ends[0], "r");
  if (!stream) die(error_out_of_host_memory());
  if (getdelim(&output, &size, '\0', stream) > 0) *text = output;
  fclose(stream);
  if (status == 0) waitpid(child, &status, 0);
  return status == 0;
}

char *program_output(Words *command) {
  char *output;
  return capture(command, STDOUT_FILENO, &output) ? output : NULL;
}

bool program_succeeds_quietly(Words *command, char **messages) {
  return capture(command, STDERR_FILENO, messages);
}

bool program_succeeds(Words *command) {
  pid_t child;
  int status = posix_spawnp(&child, command->items[0], NULL, NULL, words_as_argv(command), environ);
  if (status)
    die(error_new(ERROR_UNAVAILABLE, "cannot run %s: %s", *command->items, strerror(status)));
  return waitpid(child, &status, 0) == child && status == 0;
}

_Noreturn void program_become(Words *command) {
  enum { CANNOT_RUN = 126, NOT_FOUND = 127 };
  execvp(command->items[0], words_as_argv(command));
  int reason = errno;
  log_line("error: cannot run %s: %s.", command->items[0], strerror(reason));
  exit(reason == ENOENT ? NOT_FOUND : CANNOT_RUN);
}
