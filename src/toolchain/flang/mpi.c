#include "toolchain/flang/mpi.h"

#include "command/system.h"
#include "toolchain/command_line.h"

#include <string.h>

static const char for_gfortran[] =
    "-fallow-argument-mismatch -fallow-invalid-boz -fstack-protector* -ffile-prefix-map=*";
static const char module_source[] = "module mpi\n  include 'mpif.h'\nend module\n";

static Words include_folders(const Words *line) {
  Words folders = {0};
  for (size_t i = 0; i < line->count; i++) {
    const char *joined = word_after(line->items[i], "-I");
    if (joined && (*joined || i + 1 < line->count))
      ADD(&folders, *joined ? joined : line->items[++i]);
  }
  return folders;
}

// gfortran compresses its modules with gzip.
static bool has_foreign_module(const Words *folders) {
  FOR_EACH (folder, folders) {
    const char *path = string_format("%s/mpi.mod", *folder);
    if (!file_exists(path)) continue;
    Bytes module = {0};
    error_free(file_map(path, &module));
    return bytes_start_with(module, "\x1f\x8b");
  }
  return false;
}

// The module has only constants and common blocks, so its code is not needed.
static void make_module(const char *flang, const Words *folders) {
  const char *source = string_format("%s/mpi.f90", temporary_folder());
  file_write(source, (Bytes){(const uint8_t *)module_source, strlen(module_source)});
  Words command = {0};
  ADD(&command, flang, "-fsyntax-only", "-w", "-module-dir", temporary_folder(), source);
  FOR_EACH (folder, folders) ADD(&command, "-I", *folder);
  if (!program_succeeds(&command))
    die(error_advise(error_new(ERROR_UNAVAILABLE, "this MPI's modules are gfortran's, and flang "
                                                  "cannot read its mpif.h either"),
                     "use an MPI library that was built with flang"));
}

void mpi_adapt_line(const char *flang, Words *line) {
  const Words folders = include_folders(line);
  Words adapted = {0};
  if (has_foreign_module(&folders)) {
    make_module(flang, &folders);
    // MPI's procedures then have no interfaces, and take buffers of any type.
    ADD(&adapted, string_format("-I%s", temporary_folder()),
        "-Wno-incompatible-implicit-interfaces");
  }
  FOR_EACH (word, line) {
    if (!is_one_of(*word, for_gfortran)) ADD(&adapted, *word);
  }
  *line = adapted;
}
