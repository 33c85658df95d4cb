#include "toolchain/shims/packager.h"

#include "base/file.h"
#include "command/response_file.h"
#include "command/system.h"
#include "releases/release.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define IMAGE_OPTION "--image=file="

// --image is a list between commas, so it cannot take a path that has one, and clang names its
// temporary files after the source. The second name keeps the suffix, which says what the file
// holds. The folder goes by its descriptor, since its own path may have a comma too.
static const char *second_name(const char *path, size_t number) {
  const char *suffix = strrchr(path, '.');
  const char *name = string_format("image-%zu%s", number, suffix ? suffix : "");
  int folder = open(temporary_folder(), O_RDONLY | O_DIRECTORY);
  if (folder < 0 || symlinkat(folder_above(path, 0), folder, name) != 0)
    die(error_new(ERROR_UNAVAILABLE, "cannot make a link to %s: %s", path, strerror(errno)));
  return string_format("/proc/self/fd/%d/%s", folder, name);
}

static void rename_files(Words *command) {
  for (size_t i = 0; i < command->count; i++) {
    const char *file = word_after(command->items[i], IMAGE_OPTION);
    const char *rest = file ? strstr(file, ",triple=") : NULL;
    if (!rest || strchr(file, ',') == rest) continue;
    const char *path = string_format("%.*s", (int)(rest - file), file);
    command->items[i] = string_format(IMAGE_OPTION "%s%s", second_name(path, i), rest);
  }
}

// A compilation passes no words of ours on to this tool. The real one lies beside clang, which is
// the parent of this process unless an emulator or a script runs it.
static const char *real_packager(const char *name) {
  char *parent = realpath(string_format("/proc/%d/exe", getppid()), NULL);
  const char *path =
      parent ? program_find(string_format("%s/%s", folder_above(parent, 1), name)) : NULL;
  for (size_t i = 0; !path && i < release_count; i++)
    path = program_find(string_format("%s-%u", name, releases[i].number));
  if (path) return path;
  die(error_advise(error_new(ERROR_UNAVAILABLE, "there is no %s beside clang", name),
                   "install clang's tools"));
}

// Packs each image by itself, and puts the containers end to end. Release 23 would put all of them
// into one, from which a link could not leave out a device.
static bool pack_apart(const Words *others, const Words *images, const char *output) {
  Buffer all = {0};
  for (size_t i = 0; i < images->count; i++) {
    const char *part = string_format("%s/container-%zu", temporary_folder(), i);
    Words command = {0};
    words_append(&command, others);
    ADD(&command, "-o", part, images->items[i]);
    if (!program_succeeds(&command)) return false;
    Bytes container;
    require(file_map(part, &container));
    require(buffer_append(&all, container.data, container.size));
  }
  file_write(output, (Bytes){all.items, all.count});
  return true;
}

bool packager_run(Words *command) {
  rename_files(command);
  Words others = {0}, images = {0};
  const char *output = NULL;
  for (size_t i = 0; i < command->count; i++) {
    const char *word = command->items[i];
    if (strcmp(word, "-o") == 0 && i + 1 < command->count)
      output = command->items[++i];
    else
      ADD(word_after(word, IMAGE_OPTION) ? &images : &others, word);
  }
  return output && images.count > 1 ? pack_apart(&others, &images, output)
                                    : program_succeeds(command);
}

int shim_packager(const char *name, char **arguments) {
  Words command = {0};
  ADD(&command, real_packager(name));
  require(response_files_expand(arguments, &command));
  return !packager_run(&command);
}
