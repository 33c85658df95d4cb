#include "toolchain/shims/sanitizers.h"

#include "base/log.h"
#include "command/response_file.h"
#include "command/system.h"
#include "toolchain/command_line.h"

#include <string.h>

// libomp's and Ferry's own copying must not count as the program's, nor the threads that libomp
// never joins. The first definition takes the place of the runtime's, and yields to the program's.
// Archer looks only at the variable, and hears of a taskgroup's end only after libomp has finished
// its reductions.
static const char thread_options[] =
    "#define OPTIONS \"ignore_noninstrumented_modules=1:report_thread_leaks=0\"\n"
    "__attribute__((weak)) const char *__tsan_default_suppressions(void) {\n"
    "  return \"race:.red_comb.\\nrace:.red_fini.\\n\";\n"
    "}\n"
    "int setenv(const char *, const char *, int);\n"
    "__attribute__((weak)) const char *__tsan_default_options(void) { return OPTIONS; }\n"
    "__attribute__((constructor(101))) static void tell(void) {\n"
    "  setenv(\"TSAN_OPTIONS\", OPTIONS, 0);\n"
    "}\n";

static const char *compile_thread_options(const LinkSettings *settings) {
  const char *source = string_format("%s/thread_options.c", temporary_folder());
  const char *object = string_format("%s/thread_options.o", temporary_folder());
  file_write(source, (Bytes){(const uint8_t *)thread_options, strlen(thread_options)});
  Words command = {0};
  ADD(&command, settings->compiler, string_format("--target=%s", settings->host_triple), "-fPIC",
      "-c", "-xc", source, "-o", object);
  if (!program_succeeds(&command)) exit(EXIT_FAILURE);
  return object;
}

// Archer comes with libomp, and tells the sanitizer of each fork, barrier and lock. Debian has room
// for only one release's, which serves the others too.
static const char *find_archer(const LinkSettings *settings) {
  const char *tools = settings->tools;
  for (size_t i = 0;; i++) {
    const char *path = string_format("%s/../lib/libarcher_static.a", tools);
    if (file_exists(path)) return path;
    if (i == release_count) return NULL;
    Compiler other;
    Error *absent = compiler_find(string_format("%u", releases[i].number), LANGUAGE_C, &other);
    if (!absent) tools = other.tools;
    error_free(absent);
  }
}

// The word stays one word, as a response file.
static void replace(Words *line, size_t place, const Words *words) {
  const char *list = string_format("%s/%zu-sanitizer", temporary_folder(), place);
  response_file_write(list, words);
  line->items[place] = string_format("@%s", list);
}

// After the program's objects, which may have a tool of their own, and before libomp's empty one.
static void add_archer(const LinkSettings *settings, Words *line) {
  size_t place = 0;
  while (place < line->count && !is_one_of(line->items[place], "-lomp */libomp.so*")) place++;
  if (place == line->count) return;
  const char *archer = find_archer(settings);
  Words words = {0};
  ADD(&words, "--undefined=ompt_start_tool", archer, "-lstdc++", line->items[place]);
  if (archer)
    replace(line, place, &words);
  else
    log_line("warning: libomp came without libarcher_static.a, so the thread sanitizer will take "
             "accesses that OpenMP orders for races.");
}

bool sanitizers_take_runtime(const LinkInput *input, const LinkSettings *settings, Words *line) {
  const char *name = basename(input->path);
  if (!input->is_archive || !input->is_whole || !is_one_of(name, "libclang_rt.*")) return false;
  Words words = {0};
  if (is_one_of(name, "libclang_rt.tsan[-.]*")) {
    ADD(&words, compile_thread_options(settings));
    add_archer(settings, line);
  }
  // The wrapper would link a whole archive into the CPU device's image too.
  ADD(&words, settings->archs.cpu ? link_input_members(input) : input->path);
  replace(line, input->place, &words);
  return true;
}
