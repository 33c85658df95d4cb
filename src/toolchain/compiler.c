#include "toolchain/compiler.h"

#include "base/options.h"
#include "command/system.h"
#include "toolchain/built_compilers.h"

#include <ctype.h>
#include <string.h>

#define HOW_TO_ADD "build Ferry again with `make CMAKE_FLAGS=-DFERRY_LLVM=%s`"

// What is known of a clang or a flang.
typedef struct {
  const char *path;
  unsigned number;
  const char *tools;
  const char *version; // its first line; NULL if it was not asked, or did not say
} Identity;

static Error *advise_built(Error *error) {
  return error_advise(error, "give --compiler a release that Ferry was built for: %s",
                      built_numbers());
}

// The number that ends a name such as "clang-19" or "19", or 0.
static unsigned number_in(const char *name) {
  const char *dash = strrchr(basename(name), '-'), *digits = dash ? dash + 1 : name;
  return digits[strspn(digits, "0123456789")] ? 0 : (unsigned)strtoul(digits, NULL, 10);
}

static const char *rest_of_line(const char *text) {
  return string_format("%.*s", (int)strcspn(text, "\n"), text);
}

// Asking takes as long as a small compilation. A site's wrapper answers for the compiler behind it.
static void ask(Identity *identity) {
  static const char version_mark[] = "lang version ", folder_mark[] = "InstalledDir: ";
  Words command = {0};
  ADD(&command, identity->path, "--version");
  const char *output = program_output(&command);
  const char *version = output ? strstr(output, version_mark) : NULL;
  if (!version) return;
  identity->number = (unsigned)strtoul(version + strlen(version_mark), NULL, 10);
  while (version > output && version[-1] != '\n') version--;
  identity->version = rest_of_line(version);

  const char *folder = strstr(output, folder_mark);
  if (!folder) return;
  const char *clang = string_format("%s/clang", rest_of_line(folder + strlen(folder_mark)));
  if (file_exists(clang) && !file_exists(string_format("%s/clang-linker-wrapper", identity->tools)))
    identity->tools = folder_above(clang, 1);
}

static Error *identify(const char *path, Identity *identity) {
  const Release *built = built_release_at(path);
  // clang 18 would look for its libraries beside a link to itself.
  if (built && word_after(basename(path), "clang")) path = built_clang(built);
  *identity = (Identity){path, built ? built->number : number_in(path), folder_above(path, 1)};
  if (!built) ask(identity);
  return identity->number ? NULL : error_new(ERROR_UNAVAILABLE, "%s is not clang", path);
}

// A numbered name that is not on the PATH means the LLVM that Ferry was built for.
static Error *locate(const char *name, Identity *identity) {
  const char *path = program_find(name);
  const Release *release = release_numbered(number_in(name));
  if (!path && release && (word_after(name, "clang") || word_after(name, "flang")))
    path = built_clang(release);
  if (path) return identify(path, identity);
  return error_new(ERROR_UNAVAILABLE, "the compiler %s is not installed", name);
}

// Where that LLVM is gone, the same one may be on the PATH, as on another machine.
static Error *locate_release(const Release *release, Identity *identity) {
  const char *path = built_clang(release);
  if (!path) path = program_find(string_format("clang-%u", release->number));
  if (!path) path = program_find("clang");
  if (path) error_free(identify(path, identity));
  if (path && identity->number == release->number) return NULL;
  if (!built_version(release))
    return error_advise(
        error_new(ERROR_UNAVAILABLE, "Ferry was built without clang %u", release->number),
        "install that LLVM, and " HOW_TO_ADD, "PREFIX");
  return error_advise(error_new(ERROR_UNAVAILABLE,
                                "the clang that Ferry was built for is not here: %s",
                                built_version(release)),
                      "install it or put it on the PATH, or " HOW_TO_ADD, "PREFIX");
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

// A plugin uses LLVM's C++, which differs among builds of one release.
static Error *check_built_for(const Identity *clang, const Release *release) {
  const char *built = built_version(release), *prefix = folder_above(clang->tools, 1);
  if (!built)
    return error_advise(error_new(ERROR_UNAVAILABLE,
                                  "%s is clang %u, which Ferry was built without", clang->path,
                                  release->number),
                        HOW_TO_ADD ", or give --compiler one of %s", prefix, built_numbers());
  if (!release->has_passes || !clang->version || strcmp(clang->version, built) == 0) return NULL;
  // An update in place, as of a Debian package, keeps the ABI.
  const char *own = built_clang(release);
  if (own && strcmp(folder_above(own, 1), clang->tools) == 0) return NULL;
  return error_advise(error_new(ERROR_UNAVAILABLE,
                                "%s is not the clang %u that Ferry was built for, which is %s",
                                clang->path, release->number, own ? own : built),
                      HOW_TO_ADD "%s", prefix,
                      own ? string_format(", or give --compiler=%u", release->number) : "");
}

static Error *accept_clang(const Identity *clang, Language language, Compiler *compiler) {
  const Release *release = release_numbered(clang->number);
  if (!release)
    return error_new(ERROR_UNAVAILABLE, "%s is clang %u, which Ferry does not support", clang->path,
                     clang->number);
  TRY(check_built_for(clang, release));
  *compiler = (Compiler){named_for(language, clang->path), release, clang->tools,
                         built_support_folder(release), .host_triple = built_triple(release)};
  const char *sysroot = built_sysroot(release);
  if (sysroot) compiler->sysroot = string_format("%s/%s", clang->tools, sysroot);
  if (!file_exists(string_format("%s/clang-linker-wrapper", compiler->tools)))
    return error_advise(error_new(ERROR_UNAVAILABLE, "%s has no clang-linker-wrapper", clang->path),
                        "install clang's tools, such as Debian's clang-tools-%u", release->number);
  if (!release->has_passes) return NULL;
  // Without its passes a release would build programs that give wrong results.
  compiler->plugin = string_format("%s/passes.so", compiler->support);
  if (file_exists(compiler->plugin)) return NULL;
  return error_advise(
      error_new(ERROR_UNAVAILABLE, "Ferry's passes for clang %u are missing", release->number),
      "build or install Ferry again");
}

static const char *flang_plugin_of(const Release *release) {
  return string_format("%s/flang.so", built_support_folder(release));
}

static bool is_built_for_flang(const Release *release) {
  return built_version(release) && file_exists(flang_plugin_of(release));
}

// The newest that Ferry was built for, else the newest that it could be.
static const Release *default_for_fortran(void) {
  for (const Release *release = releases; release < releases + release_count; release++)
    if (is_built_for_flang(release)) return release;
  for (const Release *release = releases; release < releases + release_count; release++)
    if (built_version(release) && release->has_flang) return release;
  return NEWEST_RELEASE_THAT(has_flang);
}

// flang compiles, and the clang beside it links. Either may be named, so that one setting serves
// all the languages.
static Error *accept_for_fortran(const Identity *named, Compiler *compiler) {
  const Release *release = release_numbered(named->number);
  if (!release || !release->has_flang)
    return error_advise(error_new(ERROR_UNAVAILABLE,
                                  "%s is of LLVM %u, whose flang Ferry does not support",
                                  named->path, named->number),
                        "give --compiler=flang-%u", default_for_fortran()->number);
  Identity clang;
  TRY(locate(string_format("%s/clang", named->tools), &clang));
  TRY(accept_clang(&clang, LANGUAGE_C, compiler));
  compiler->flang = string_format("%s/flang", clang.tools);
  compiler->flang_plugin = flang_plugin_of(release);
  if (file_exists(compiler->flang) && file_exists(compiler->flang_plugin)) return NULL;
  Error *error =
      file_exists(compiler->flang_plugin)
          ? error_new(ERROR_UNAVAILABLE, "there is no flang beside %s", clang.path)
          : error_new(ERROR_UNAVAILABLE, "Ferry was built without flang %u", clang.number);
  return error_advise(error,
                      "install flang and MLIR in %s, as Debian's flang-%u and libmlir-%u-dev do, "
                      "and build Ferry again",
                      folder_above(clang.tools, 1), clang.number, clang.number);
}

static Error *accept(const Identity *identity, Language language, Compiler *compiler) {
  return language == LANGUAGE_FORTRAN ? accept_for_fortran(identity, compiler)
                                      : accept_clang(identity, language, compiler);
}

static Error *find_release(const Release *release, Language language, Compiler *compiler) {
  Identity identity = {0};
  TRY(locate_release(release, &identity));
  return accept(&identity, language, compiler);
}

static const char *as_command(const char *name) {
  if (strchr(name, '/')) return name;
  char *command = string_format("%s%s", isdigit((unsigned char)*name) ? "clang-" : "", name);
  if (!program_find(command))
    for (char *letter = command; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
  return command;
}

static Error *find_named(const char *name, Language language, Compiler *compiler) {
  const Release *release = isdigit((unsigned char)*name) && !strpbrk(name, "/-")
                               ? release_numbered(number_in(name))
                               : NULL;
  if (release) return find_release(release, language, compiler);
  Identity identity = {0};
  TRY(locate(as_command(name), &identity));
  return accept(&identity, language, compiler);
}

static bool is_candidate(const Release *release, Language language) {
  if (language != LANGUAGE_FORTRAN) return built_version(release);
  return is_built_for_flang(release) || release == default_for_fortran();
}

static Error *find_newest(Language language, Compiler *compiler) {
  Error *first_failure = NULL;
  for (const Release *release = releases; release < releases + release_count; release++) {
    if (!is_candidate(release, language)) continue;
    Error *error = find_release(release, language, compiler);
    if (!error) return NULL;
    first_failure = error_first(first_failure, error);
  }
  if (first_failure) return first_failure;
  return error_advise(error_new(ERROR_UNAVAILABLE, "%s has no compiler's files", support_folder()),
                      "install Ferry again, with its bin and lib side by side");
}

Error *compiler_find(const char *name, Language language, Compiler *compiler) {
  if (!name) name = options.compiler;
  Error *error = name ? find_named(name, language, compiler) : find_newest(language, compiler);
  return error ? advise_built(error) : NULL;
}
