#include "toolchain/shims/assembler.h"

#include "base/text.h"
#include "command/command.h"
#include "command/system.h"
#include "toolchain/shims/settings.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define DEBUG_MARK ", debug"

// A note is this, and then the assembler's arguments, each with its terminating zero.
static const char note_magic[] = "ferry: to be assembled";

static const char *real_tool(const char *name) {
  const char *toolkit = link_settings_inherited().toolkit;
  if (!toolkit) die(error_new(ERROR_INVALID, "this link is for no NVIDIA GPU"));
  return string_format("%s/bin/%s", toolkit, name);
}

int shim_ptxas(char **arguments) {
  const char *output = NULL;
  for (char **word = arguments; *word; word++)
    if (strcmp(*word, "-o") == 0 || strcmp(*word, "--output-file") == 0) output = word[1];
  if (!output) die(error_new(ERROR_INVALID, "this ptxas only serves clang's device link"));
  for (char **word = arguments; *word; word++) {
    Bytes bitcode;
    if (!text_ends_with(*word, ".s") || !file_is_bitcode(*word)) continue;
    require(file_map(*word, &bitcode));
    file_write(output, bitcode);
    return 0;
  }
  FILE *note = fopen(output, "w");
  if (note) fwrite(note_magic, sizeof note_magic, 1, note);
  for (char **word = arguments; note && *word; word++) fwrite(*word, strlen(*word) + 1, 1, note);
  if (!note || fclose(note) != 0)
    die(error_new(ERROR_UNAVAILABLE, "cannot write %s: %s", output, strerror(errno)));
  return 0;
}

// Returns whether the file is a note. The words are copies, since the assembler overwrites it.
static bool read_note(const char *path, Words *command) {
  Bytes note = {0};
  error_free(file_map(path, &note));
  const char *start = (const char *)note.data;
  if (note.size < sizeof note_magic || memcmp(start, note_magic, sizeof note_magic) != 0 ||
      start[note.size - 1])
    return false;
  ADD(command, real_tool("ptxas"));
  for (size_t at = sizeof note_magic; at < note.size; at += strlen(start + at) + 1)
    ADD(command, string_format("%s", start + at));
  return true;
}

// Where the PTX says that it has full debug information, or NULL. It says so before any code.
static const char *debug_mark(Bytes ptx) {
  const char *end = (const char *)ptx.data + ptx.size;
  const char *target = memmem(ptx.data, ptx.size, "\n.target ", strlen("\n.target "));
  const char *line_end = target ? memchr(target + 1, '\n', (size_t)(end - target - 1)) : NULL;
  return line_end ? memmem(target, (size_t)(line_end - target), DEBUG_MARK, strlen(DEBUG_MARK))
                  : NULL;
}

// Returns the name of a copy that has spaces in place of `part`.
static const char *without(Bytes ptx, const char *part, size_t length) {
  static unsigned count;
  char *copy = malloc(ptx.size);
  if (!copy) die(error_out_of_host_memory());
  memcpy(copy, ptx.data, ptx.size);
  memset(copy + (part - (const char *)ptx.data), ' ', length);
  const char *path = string_format("%s/edited-%u.s", temporary_folder(), count++);
  file_write(path, (Bytes){(const uint8_t *)copy, ptx.size});
  free(copy);
  return path;
}

static const char **source_of(const Words *command) {
  const char **source = NULL;
  FOR_EACH (word, command) {
    if (text_ends_with(*word, ".s")) source = word;
  }
  return source;
}

// ptxas cannot optimize code with full debug information. clang chooses between the two by the
// link's flags, whatever the objects were compiled with. Where they disagree, the code is optimized
// and keeps its source lines, unless the link does not optimize.
static void settle_debugging(Words *command) {
  const char **source = source_of(command);
  Bytes ptx = {0};
  if (!source) return;
  require(file_map(*source, &ptx));
  const char *mark = debug_mark(ptx);
  // The mark may come from a file that has no device code.
  if (mark && !bytes_mention(ptx, ".debug_info")) {
    *source = without(ptx, mark, strlen(DEBUG_MARK));
    mark = NULL;
  }
  if (words_contain(command, "-g") == (mark != NULL)) return;
  if (!link_settings_inherited().optimizes) {
    if (mark) ADD(command, "-g");
    return;
  }
  if (mark) *source = without(ptx, mark, strlen(DEBUG_MARK));
  Words optimized = {0};
  FOR_EACH (word, command) {
    if (!is_one_of(*word, "-g -O0 -lineinfo --dont-merge-basicblocks --return-at-end"))
      ADD(&optimized, *word);
  }
  ADD(&optimized, "-lineinfo");
  *command = optimized;
}

// flang 22 gives each file an index of its names, and ptxas fails on a second section of one name.
// These sections lie together, and debuggers do without them.
static void drop_name_indices(Words *command) {
  static const char start[] = "\t.section\t.debug_pub";
  const char **source = source_of(command);
  Bytes ptx = {0};
  if (source) require(file_map(*source, &ptx));
  const char *end = (const char *)ptx.data + ptx.size;
  const char *first = ptx.size ? memmem(ptx.data, ptx.size, start, strlen(start)) : NULL;
  if (!first) return;
  const char *after = first;
  for (const char *at = first; at;
       at = memmem(after, (size_t)(end - after), start, strlen(start))) {
    if (at > after + 1 || !(at = memchr(at, '}', (size_t)(end - at)))) break;
    after = at + 1;
  }
  *source = without(ptx, first, (size_t)(after - first));
}

// The most that any one function has. Each ends with a brace at the start of a line.
static size_t most_calls_of_fortran_library(const Words *command) {
  static const char *const callees[] = {" __ferry_fortran_", " __ferry_intrinsic_", " _FortranA"};
  Bytes ptx = {0};
  if (source_of(command)) require(file_map(*source_of(command), &ptx));
  size_t most = 0, count = 0;
  for (const char *line = (const char *)ptx.data, *end = line + ptx.size, *next;
       line < end && (next = memchr(line, '\n', (size_t)(end - line))); line = next + 1) {
    if (*line == '}') count = 0;
    for (size_t i = 0; *line == '\t' && i < COUNT_OF(callees); i++)
      count += memmem(line, (size_t)(next - line), callees[i], strlen(callees[i])) != NULL;
    most = MAX(most, count);
  }
  return most;
}

// With full debug information, a whole program's kernels get no room for the shared variables of
// the functions that they call. And with many calls of Fortran's library in one function, ptxas
// would take minutes. The bound on registers lets a kernel of any size call the functions.
static void assemble_as_whole_program(Words *command, Words *link_options) {
  enum { MANY_CALLS = 64 };
  size_t calls = most_calls_of_fortran_library(command);
  if (calls) { // the recursion is not the program's
    ADD(command, "--suppress-stack-size-warning");
    ADD(link_options, "--suppress-stack-size-warning");
  }
  if (words_contain(command, "-g")) return;
  if (calls > MANY_CALLS) {
    ADD(command, "--maxrregcount=64");
    return;
  }
  FOR_EACH (word, command) {
    if (strcmp(*word, "-c") == 0) *word = "--extensible-whole-program";
  }
}

static bool is_part(const char *word) {
  return text_ends_with(word, ".cubin") || text_ends_with(word, ".o") ||
         text_ends_with(word, ".a") || text_starts_with(word, "-l");
}

// Returns more options for the link.
static Words assemble_noted_parts(const Words *link) {
  Words parts = {0}, options = {0};
  FOR_EACH (word, link) {
    if (is_part(*word)) ADD(&parts, *word);
  }
  FOR_EACH (part, &parts) {
    Words assemble = {0};
    if (!read_note(*part, &assemble)) continue;
    drop_name_indices(&assemble);
    settle_debugging(&assemble);
    if (parts.count == 1) assemble_as_whole_program(&assemble, &options);
    if (!program_succeeds(&assemble)) exit(EXIT_FAILURE);
  }
  return options;
}

// nvlink takes a file of any other name for a host's object.
static const char *named_as_cubin(const char *part) {
  const char *link = string_format("%s/%s.cubin", temporary_folder(), basename(part));
  char whole[PATH_MAX];
  if (realpath(part, whole) && symlink(whole, link) == 0) return link;
  die(error_new(ERROR_UNAVAILABLE, "cannot make %s: %s", link, strerror(errno)));
}

int shim_nvlink_wrapper(const Words *wrapper) {
  Words options = assemble_noted_parts(wrapper), link = {0};
  ADD(&link, real_tool("nvlink"));
  words_append(&link, &options);
  for (size_t i = 1; i < wrapper->count; i++) {
    const char *word = wrapper->items[i];
    if (text_starts_with(word, "--cuda-path=")) continue;
    ADD(&link, text_ends_with(word, ".o") ? named_as_cubin(word) : word);
  }
  return !program_succeeds(&link);
}

int shim_nvlink(char **arguments) {
  Words link = {0};
  ADD(&link, real_tool("nvlink"));
  words_add_all(&link, (const char *const *)arguments);
  Words options = assemble_noted_parts(&link);
  words_append(&link, &options);
  return !program_succeeds(&link);
}
