#include "observe/profile/output.h"

#include "base/options.h"
#include "base/rank.h"
#include "base/text.h"
#include "observe/profile/stored/trace.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char folder[PATH_MAX], trace_path[PATH_MAX]; // absolute; empty if not wanted
static pid_t first_process;

static Error *refuse(const char *setting, const char *path, int reason) {
  return error_advise(error_new(ERROR_UNAVAILABLE, "cannot write %s: %s", path, strerror(reason)),
                      "change %s", setting);
}

static int settle_trace_path(const char *path) {
  char here[PATH_MAX] = "", parent[PATH_MAX];
  struct stat status;
  if (*path != '/' && !getcwd(here, sizeof here)) return errno;
  if (snprintf(trace_path, PATH_MAX, "%s%s%s", here, *here ? "/" : "", path) >= PATH_MAX)
    return ENAMETOOLONG;
  bool exists = stat(trace_path, &status) == 0;
  if (exists ? S_ISDIR(status.st_mode) : errno != ENOENT) return exists ? EISDIR : errno;
  return access(exists ? trace_path : dirname(memcpy(parent, trace_path, PATH_MAX)), W_OK) ? errno
                                                                                           : 0;
}

Error *profile_output_prepare(void) {
  first_process = getpid();
  const char *wanted = options.profile_folder;
  if (wanted && (!realpath(wanted, folder) || access(folder, W_OK) != 0))
    return refuse("FERRY_PROFILE_FOLDER", wanted, errno);
  int reason = options.profile_trace ? settle_trace_path(options.profile_trace) : 0;
  return reason ? refuse("LIBOMPTARGET_PROFILE", options.profile_trace, reason) : NULL;
}

// The time is in the name too, since a process keeps its number across exec.
Error *profile_output_open(ProfileStore *store, uint64_t age) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  int rank = rank_in_job();
  char path[2 * PATH_MAX];
  Text who = rank == NO_RANK ? (Text){"process"} : text_format("rank-%d", rank);
  snprintf(path, sizeof path, "%s/%s-%d-%lx" PROFILE_SUFFIX, folder, who.chars, getpid(),
           now.tv_nsec);
  TRY(profile_store_open(store, *folder ? path : NULL, options.profile_spans));
  ProfileHeader *header = store->header;
  header->rank = rank;
  header->process = getpid();
  header->started = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - age;
  snprintf(header->program, sizeof header->program, "%s", program_invocation_short_name);
  gethostname(header->machine, sizeof header->machine - 1);
  return NULL;
}

// Ranks and forked children get files of their own: trace.json becomes trace.rank-3.json.
static void own_trace_path(char *path, size_t room) {
  int rank = rank_in_job();
  Text tag = rank == NO_RANK ? (Text){""} : text_format(".rank-%d", rank);
  if (getpid() != first_process) tag = text_format("%s.process-%d", tag.chars, getpid());
  int stem =
      (int)(strlen(trace_path) - (text_ends_with(trace_path, ".json") ? strlen(".json") : 0));
  snprintf(path, room, "%.*s%s%s", stem, trace_path, tag.chars, trace_path + stem);
}

// LLVM's runtime may have written the last one.
static bool holds_something_else(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size) return false;
  char start[sizeof TRACE_START] = "";
  FILE *stream = fopen(path, "re");
  bool is_trace = stream && fread(start, 1, sizeof start - 1, stream) &&
                  (strcmp(start, TRACE_START) == 0 || text_starts_with(start, "{\"traceEvents\""));
  if (stream) fclose(stream);
  return !is_trace;
}

static Error *write_trace(const Profile *profile) {
  char path[2 * PATH_MAX];
  own_trace_path(path, sizeof path);
  if (holds_something_else(path))
    return error_advise(error_new(ERROR_INVALID, "%s is in the way, and is no trace", path),
                        "move it, or change LIBOMPTARGET_PROFILE");
  FILE *stream = fopen(path, "we");
  if (!stream) return refuse("LIBOMPTARGET_PROFILE", path, errno);
  Error *error = trace_write(stream, profile, 1);
  if (ferror(stream) | fclose(stream))
    error = error_first(error, refuse("LIBOMPTARGET_PROFILE", path, errno));
  return error;
}

Error *profile_output_write_trace(const ProfileStore *store) {
  if (!*trace_path) return NULL;
  Profile profile;
  TRY(profile_read((Bytes){(const uint8_t *)store->header, store->header->size}, &profile));
  Error *error = write_trace(&profile);
  profile_free(&profile);
  return error;
}
