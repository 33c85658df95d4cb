#include "cli/profile/folder.h"

#include "base/log.h"
#include "base/rank.h"
#include "cli/cli.h"
#include "command/system.h"
#include "observe/profile/stored/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Empty files, by which the commands of a job agree on who reports.
#define DONE_SUFFIX ".fdone"
#define DONE_MARKS "rank-[0-9]*" DONE_SUFFIX
#define FAILURE_MARK "first-failure.fmark"
#define PROFILES "*" PROFILE_SUFFIX

static Error *cannot_write(const char *path) {
  return error_advise(error_new(ERROR_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno)),
                      "choose another folder with -o");
}

static char *inside(const Folder *folder, const char *name) {
  return string_format("%s/%s", folder->path, name);
}

static Error *is_foreign(const char *path) {
  return error_advise(error_new(ERROR_INVALID, "%s is in the way, and is not Ferry's", path),
                      "move it, or choose another folder with -o");
}

static Words list(const Folder *folder, const char *pattern) {
  Words names = {0};
  struct dirent **entries;
  int count = scandir(folder->path, &entries, NULL, versionsort);
  for (int i = 0; i < count; i++)
    if (fnmatch(pattern, entries[i]->d_name, 0) == 0) ADD(&names, entries[i]->d_name);
  return names;
}

// Rank 0 also answers for the files that no rank of this job would make.
static bool is_mine(const Folder *folder, const char *name) {
  const char *digits = word_after(name, "rank-");
  long rank = digits ? strtol(digits, NULL, 10) : NO_RANK;
  return folder->rank_count == 1 ||
         folder->rank == (rank < 0 || rank >= folder->rank_count ? 0 : rank);
}

// A link is the user's, wherever it leads.
static bool read_plain_file(const char *path, Bytes *bytes) {
  struct stat status;
  if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
  Error *error = file_map(path, bytes);
  bool is_read = !error;
  error_free(error);
  return is_read;
}

// A profile that has another name is a copy, which somebody meant to keep. A process that is killed
// as it starts may leave one with nothing but zeros.
static bool is_left_by_a_run(const Folder *folder, const char *name) {
  Bytes bytes;
  if (!read_plain_file(inside(folder, name), &bytes)) return !file_exists(inside(folder, name));
  if (fnmatch(PROFILES, name, 0) != 0) return !bytes.size;
  if (fnmatch("@(rank-+([0-9])|process)-+([0-9])-+([0-9a-f])" PROFILE_SUFFIX, name, FNM_EXTMATCH))
    return false;
  return !bytes.size || !*bytes.data || bytes_start_with(bytes, PROFILE_MAGIC);
}

static Error *check_mine(const Folder *folder, const char *pattern) {
  Words names = list(folder, pattern);
  FOR_EACH (name, &names) {
    if (is_mine(folder, *name) && !is_left_by_a_run(folder, *name))
      return is_foreign(inside(folder, *name));
  }
  return NULL;
}

static Error *remove_mine(const Folder *folder, const char *pattern) {
  Words names = list(folder, pattern);
  FOR_EACH (name, &names) {
    if (is_mine(folder, *name) && unlink(inside(folder, *name)) != 0 && errno != ENOENT)
      return cannot_write(inside(folder, *name));
  }
  return NULL;
}

static Error *make_folders(const char *path) {
  char *part = string_format("%s/", path);
  for (char *slash = part; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    if (mkdir(part, 0777) != 0 && errno != EEXIST) return cannot_write(path);
  }
  return NULL;
}

// The lock lasts until this command ends.
static Error *keep_other_runs_out(const Folder *folder) {
  int file = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (file < 0) return cannot_write(folder->path);
  if (flock(file, (folder->rank_count > 1 ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0 ||
      errno != EWOULDBLOCK)
    return NULL;
  return error_advise(
      error_new(ERROR_UNAVAILABLE, "another run is being profiled into %s", folder->path),
      "choose another folder with -o");
}

Error *folder_prepare(const Folder *folder) {
  TRY(make_folders(folder->path));
  TRY(keep_other_runs_out(folder));
  char *probe = inside(folder, "probe-XXXXXX");
  int file = mkstemp(probe);
  if (file < 0 || close(file) != 0 || unlink(probe) != 0) return cannot_write(folder->path);
  static const char *const patterns[] = {PROFILES, DONE_MARKS, FAILURE_MARK};
  for (size_t i = 0; i < COUNT_OF(patterns); i++) TRY(check_mine(folder, patterns[i]));
  for (size_t i = 0; i < COUNT_OF(patterns); i++) TRY(remove_mine(folder, patterns[i]));
  return NULL;
}

// A profile can be read without its seal.
void folder_seal(const Folder *folder) {
  Words names = list(folder, PROFILES);
  FOR_EACH (name, &names) {
    if (is_mine(folder, *name) && is_left_by_a_run(folder, *name))
      error_free(profile_seal(inside(folder, *name)));
  }
}

static bool create_mark(const Folder *folder, const char *name) {
  int file = open(inside(folder, name), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return file >= 0 && close(file) == 0;
}

// Several may see the marks complete, but only one can remove the first of them.
bool folder_claim_report(const Folder *folder, bool has_failed) {
  if (folder->rank_count == 1) return true;
  create_mark(folder, string_format("rank-%d" DONE_SUFFIX, folder->rank));
  Words marks = list(folder, DONE_MARKS);
  if (marks.count < (size_t)folder->rank_count || unlink(inside(folder, "rank-0" DONE_SUFFIX)) != 0)
    return has_failed && create_mark(folder, FAILURE_MARK);
  FOR_EACH (mark, &marks) unlink(inside(folder, *mark));
  unlink(inside(folder, FAILURE_MARK));
  return true;
}

static Error *read_one(const char *path, Profiles *profiles) {
  Bytes bytes;
  Profile profile;
  TRY(file_map(path, &bytes));
  TRY(error_wrap(profile_read(bytes, &profile), "%s", path));
  return VECTOR_PUSH(profiles, profile);
}

bool folder_read(const Folder *folder, Profiles *profiles) {
  bool is_whole = true;
  Words names = list(folder, PROFILES);
  FOR_EACH (name, &names) {
    Error *error = read_one(inside(folder, *name), profiles);
    if (error) log_error("error", error, NULL);
    is_whole &= !error;
  }
  return is_whole;
}

Error *output_check(const Folder *folder, const OutputKind *kind) {
  const char *path = inside(folder, kind->name);
  struct stat status;
  Bytes old;
  if (lstat(path, &status) != 0) return NULL;
  bool is_ours = read_plain_file(path, &old) && bytes_start_with(old, kind->start) &&
                 bytes_mention(old, kind->mention);
  return is_ours ? NULL : is_foreign(path);
}

Error *output_open(const Folder *folder, const OutputKind *kind, Output *output) {
  TRY(output_check(folder, kind));
  output->path = inside(folder, kind->name);
  output->draft = string_format("%s.%d-%d.draft", output->path, folder->rank, getpid());
  output->stream = fopen(output->draft, "wxe");
  return output->stream ? NULL : cannot_write(output->path);
}

Error *output_close(Output *output) {
  if (!(ferror(output->stream) | fclose(output->stream)) &&
      rename(output->draft, output->path) == 0)
    return NULL;
  Error *error = cannot_write(output->path);
  unlink(output->draft);
  return error;
}
