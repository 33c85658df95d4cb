#include "runtime/program/jit_tool.h"

#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 3 };

// The statuses of a tool that refuses its settings, and of one that cannot start, which the dynamic
// linker gives too.
enum { BAD_SETTING = 2, CANNOT_START = 127 };

static Error *missing(Error *error) {
  return error_advise(error, "install the newest LLVM that Ferry was built for, with its lld, or "
                             "rebuild the program without -fopenmp-target-jit");
}

// Beside the library, so that an installation can be moved.
static Error *find_tool(char path[PATH_MAX]) {
  Dl_info library;
  char real[PATH_MAX];
  if (!dladdr((void *)jit_tool_run, &library) || !realpath(library.dli_fname, real))
    return error_new(ERROR_UNAVAILABLE, "Ferry cannot find its own folder");
  *strrchr(real, '/') = '\0';
  if (snprintf(path, PATH_MAX, "%s/ferry/ferry-ir", real) < PATH_MAX) return NULL;
  return error_new(ERROR_UNAVAILABLE, "the path of Ferry's folder is too long");
}

// What is preloaded into the program, such as Ferry itself or a sanitizer, is not for the tool.
static char **environment_for_tool(void) {
  size_t count = 0, kept = 0;
  while (environ && environ[count]) count++;
  char **variables = (char **)calloc(count + 1, sizeof *variables);
  for (size_t i = 0; variables && i < count; i++)
    if (!text_starts_with(environ[i], "LD_PRELOAD=")) variables[kept++] = environ[i];
  return variables;
}

// A program that ignores SIGCHLD or reaps all children leaves no status. That counts as success,
// and a tool that failed has then written no image.
static Error *spawn_and_wait(const char **arguments, const int streams[STREAM_COUNT], int *status) {
  char **variables = environment_for_tool();
  if (!variables) return error_out_of_host_memory();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int failure = 0;
  for (int i = 0; i < STREAM_COUNT && !failure; i++)
    failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  pid_t child;
  if (!failure)
    failure = posix_spawn(&child, *arguments, &actions, NULL, (char *const *)arguments, variables);
  posix_spawn_file_actions_destroy(&actions);
  free((void *)variables);
  if (failure)
    return missing(
        error_new(ERROR_UNAVAILABLE, "cannot run %s: %s", *arguments, strerror(failure)));
  while (waitpid(child, status, 0) < 0 && errno == EINTR) {
  }
  return NULL;
}

// The first line that the tool wrote, as a clause.
static Text first_message(int stream) {
  static const char prefix[] = "ferry: error: ";
  char text[sizeof(Text)] = "";
  if (pread(stream, text, sizeof text - 1, 0) <= 0) return text_format("it gives no reason");
  const char *start = text + (text_starts_with(text, prefix) ? strlen(prefix) : 0);
  size_t length = strcspn(start, "\n");
  return text_format("%.*s", (int)(length - (length && start[length - 1] == '.')), start);
}

static Error *explain(int status, int messages) {
  Text message = first_message(messages);
  if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_START)
    return missing(error_new(ERROR_UNAVAILABLE, "%s", message.chars));
  if (WIFEXITED(status) && WEXITSTATUS(status) == BAD_SETTING)
    return error_advise(error_new(ERROR_INVALID, "%s", message.chars),
                        "check the LIBOMPTARGET_JIT_ settings");
  Error *error = error_new(ERROR_DAMAGED, "%s", message.chars);
  if (WIFSIGNALED(status))
    error = error_wrap(error, "LLVM stopped (%s)", strsignal(WTERMSIG(status)));
  return error_advise(error, "rebuild the program with a compiler that `ferry info` lists, or "
                             "without -fopenmp-target-jit");
}

static Error *run_on(const char **arguments, int streams[STREAM_COUNT], Bytes input,
                     Buffer *output) {
  for (int i = 0; i < STREAM_COUNT; i++)
    if ((streams[i] = memfd_create("ferry-jit", MFD_CLOEXEC)) < 0)
      return error_new(ERROR_OUT_OF_MEMORY, "cannot make a file in memory: %s", strerror(errno));
  TRY(file_write_all(streams[STDIN_FILENO], input.data, input.size));
  lseek(streams[STDIN_FILENO], 0, SEEK_SET);
  int status = 0;
  TRY(spawn_and_wait(arguments, streams, &status));
  TRY(file_read_all(streams[STDOUT_FILENO], output));
  return status || !output->count ? explain(status, streams[STDERR_FILENO]) : NULL;
}

Error *jit_tool_run(const char **arguments, Bytes input, Buffer *output) {
  char path[PATH_MAX];
  TRY(find_tool(path));
  arguments[0] = path;
  int streams[STREAM_COUNT] = {-1, -1, -1};
  Error *error = run_on(arguments, streams, input, output);
  for (int i = 0; i < STREAM_COUNT && streams[i] >= 0; i++) close(streams[i]);
  arguments[0] = NULL;
  return error;
}
