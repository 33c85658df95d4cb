#include "toolchain/compiler.h"

#include "base/options.h"
#include "base/text.h"
#include "command/system.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static Error *advise_supported(Error *error) {
  return error_advise(error,
                      "install clang-%u (`make deps` does), or name a supported one with "
                      "--compiler",
                      releases->number);
}

// Asking the compiler takes as long as a small compilation, so a numbered name is believed.
static unsigned release_of(const char *path) {
  const char *dash = strrchr(basename(path), '-');
  if (dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")])
    return (unsigned)strtoul(dash + 1, NULL, 10);
  Words command = {0};
  ADD(&command, path, "--version");
  const char *output = program_output(&command);
  // Both clang and flang say so.
  const char *version = output ? strstr(output, "lang version ") : NULL;
  return version ? (unsigned)strtoul(version + strlen("lang version "), NULL, 10) : 0;
}

// The same compiler under its name for the language, so that one setting serves cc and c++.
static const char *named_for(Language language, const char *path) {
  const char *file = basename(path), *rest = word_after(file, "clang");
  if (!rest) return path;
  rest += strspn(rest, "+");
  const char *plain =
      string_format("%.*sclang%s", (int)(file - path), path, language == LANGUAGE_CXX ? "++" : "");
  const char *twin = string_format("%s%s", plain, rest);
  if (file_exists(twin)) return twin;
  // LLVM's own folder has clang-22 and clang++, but no clang++-22.
  bool is_same = file_exists(plain) && strcmp(folder_above(plain, 0), folder_above(path, 0)) == 0;
  return is_same ? plain : path;
}

static Error *locate(const char *name, const char **path, unsigned *release) {
  if (!(*path = program_find(name)))
    return error_new(ERROR_UNAVAILABLE, "the compiler %s is not installed", name);
  *release = release_of(*path);
  return *release ? NULL : error_new(ERROR_UNAVAILABLE, "%s is not clang", *path);
}

// Without its passes a release would build programs that give wrong results.
static Error *check_support(Compiler *compiler) {
  unsigned number = compiler->release->number;
  if (!file_exists(compiler->support))
    return error_advise(error_new(ERROR_UNAVAILABLE, "Ferry was built without clang %u", number),
                        "build Ferry again now that it is installed");
  if (!compiler->release->has_passes) return NULL;
  compiler->plugin = string_format("%s/passes.so", compiler->support);
  if (file_exists(compiler->plugin)) return NULL;
  return error_advise(
      error_new(ERROR_UNAVAILABLE, "Ferry was built without its passes for clang %u", number),
      "install llvm-%u-dev and libclang-%u-dev (`make deps` does), and build Ferry again", number,
      number);
}

static Error *examine(const char *name, Language language, Compiler *compiler) {
  const char *path;
  unsigned number = 0;
  TRY(locate(name, &path, &number));
  if (!release_numbered(number))
    return error_new(ERROR_UNAVAILABLE, "%s is clang %u, which Ferry does not support", path,
                     number);
  *compiler = (Compiler){named_for(language, path), release_numbered(number), folder_above(path, 1),
                         support_path(string_format("clang-%u", number))};
  if (!file_exists(string_format("%s/clang-linker-wrapper", compiler->tools)))
    return error_advise(error_new(ERROR_UNAVAILABLE, "%s has no clang-linker-wrapper", path),
                        "install clang-tools-%u", number);
  return check_support(compiler);
}

static const char *as_command(const char *name) {
  if (strchr(name, '/')) return name;
  char *command = string_format("%s%s", isdigit((unsigned char)*name) ? "clang-" : "", name);
  if (!program_find(command))
    for (char *letter = command; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
  return command;
}

// flang compiles, and the clang beside it links. Either may be named, so that one setting serves
// all the languages.
static Error *find_for_fortran(const char *name, Compiler *compiler) {
  const char *path;
  unsigned release = 0;
  TRY(locate(name, &path, &release));
  const char *tools = folder_above(path, 1);
  if (!release_numbered(release) || !release_numbered(release)->has_flang)
    return error_new(ERROR_UNAVAILABLE, "%s is not of LLVM %u, which Fortran needs", path,
                     NEWEST_RELEASE_THAT(has_flang)->number);
  TRY(examine(string_format("%s/clang-%u", tools, release), LANGUAGE_C, compiler));
  compiler->flang = string_format("%s/flang", tools);
  if (!file_exists(compiler->flang))
    return error_new(ERROR_UNAVAILABLE, "there is no flang beside %s", path);
  compiler->flang_plugin = string_format("%s/flang.so", compiler->support);
  if (file_exists(compiler->flang_plugin)) return NULL;
  return error_advise(
      error_new(ERROR_UNAVAILABLE, "Ferry was built without its plugin for flang %u", release),
      "install flang-%u and libmlir-%u-dev (`make deps` does), and build Ferry again", release,
      release);
}

Error *compiler_find(const char *name, Language language, Compiler *compiler) {
  if (!name) name = options.compiler;
  if (language == LANGUAGE_FORTRAN) {
    const char *flang = string_format("flang-%u", NEWEST_RELEASE_THAT(has_flang)->number);
    return error_advise(find_for_fortran(name ? as_command(name) : flang, compiler),
                        "install %s, or name it with --compiler", flang);
  }
  if (name) return advise_supported(examine(as_command(name), language, compiler));
  Error *first_failure = NULL;
  for (size_t i = 0; i < release_count; i++) {
    Error *error = examine(string_format("clang-%u", releases[i].number), language, compiler);
    if (!error) return NULL;
    first_failure = error_first(first_failure, error);
  }
  return advise_supported(first_failure);
}
