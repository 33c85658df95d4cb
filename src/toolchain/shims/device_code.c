#include "toolchain/shims/device_code.h"

#include "base/text.h"
#include "command/system.h"
#include "image/bitcode.h"
#include "image/container.h"

#include <stdio.h>
#include <string.h>

enum { CONTAINER_ALIGNMENT = 8, ENTRY_KIND_OFFSET = 10, ENTRY_OF_OPENMP = 1 };

typedef struct {
  const char *name;
  const LinkSettings *link;
  DeviceCode *code;
  unsigned release;          // 0 if it does not say
  const char *entry_section; // which differs with the entries' layout
  bool is_grid_language;
  Words built_for; // as --for names them
  bool has_nvidia, has_amd;
  bool lacks_lto, counts_branches;
} Object;

// With -flto the host's code is bitcode. The tools make an object of just the parts that matter.
static Bytes as_elf(Bytes bitcode, const char *tools) {
  if (!bytes_mention(bitcode, "llvm.embedded.object")) return (Bytes){0};
  static unsigned count;
  const char *stem = string_format("%s/host-%u", temporary_folder(), count++);
  const char *whole = string_format("%s.bc", stem), *part = string_format("%s-part.bc", stem);
  file_write(whole, bitcode);
  Words extract = {0}, compile = {0};
  ADD(&extract, string_format("%s/llvm-extract", tools),
      "--rglob=^llvm\\.embedded\\.object|offloading\\.entry\\.", whole, "-o", part);
  ADD(&compile, string_format("%s/llc", tools), "-filetype=obj", part, "-o", stem);
  char *messages;
  Bytes elf = {0};
  if (program_succeeds_quietly(&extract, &messages) &&
      program_succeeds_quietly(&compile, &messages))
    require(file_map(stem, &elf));
  remove(whole);
  return elf;
}

// After `-r` the images are linked already, and their section has a longer name.
static bool find_containers(DeviceCode *code) {
  for (code->section = 0; code->section < code->elf.section_count; code->section++)
    if (strcmp(elf_section(&code->elf, code->section).name, ".llvm.offloading") == 0) return true;
  return false;
}

// Objects that clang made by itself give CUDA's kernels OpenMP's kind, and call its launch routine.
static bool has_grid_kernels(const Elf *elf, Bytes entries) {
  return (entries.size > ENTRY_KIND_OFFSET && entries.data[ENTRY_KIND_OFFSET] != ENTRY_OF_OPENMP) ||
         bytes_mention(elf->file, "llvmLaunchKernel");
}

static void read_entries(Object *object) {
  const Elf *elf = &object->code->elf;
  for (const Release *release = releases; release < releases + release_count; release++) {
    ElfSection entries;
    if (!elf_find_section(elf, release->entry_section, &entries)) continue;
    object->code->has_entries = true;
    object->entry_section = release->entry_section;
    object->is_grid_language |=
        release->builds_grid_languages && has_grid_kernels(elf, entries.contents);
  }
}

static bool is_of_another_release(const Object *object) {
  return object->release && object->release != object->link->release->number;
}

// A simulator's code is compiled as that of a GPU, so the link decides which of the two it is.
static const char *gpu_named(const char *arch, const Archs *archs) {
  if (words_contain(&archs->nvidia, arch) || words_contain(&archs->amd, arch))
    return archs_name_of(archs, arch);
  return archs_name_of(&(Archs){.sim = true, .sim64 = true}, arch);
}

// A real GPU's machine code can be linked if it has no use for the OpenMP runtime.
static bool is_usable(Object *object, const Container *container, bool is_for_gpu) {
  if (bitcode_has_magic(container->image)) return !is_of_another_release(object);
  if (!is_for_gpu) return true;
  bool needs_lto = archs_simulate(&object->link->archs, container->arch) ||
                   bytes_mention(container->image, "__kmpc_") ||
                   bytes_mention(container->image, "__omp_offloading_");
  object->lacks_lto |= needs_lto;
  return !needs_lto;
}

static bool is_sanitized(Bytes code) {
  static const char *const calls[] = {"__asan_init", "__hwasan_init", "__msan_init", "__tsan_init",
                                      "__ubsan_handle_"};
  for (size_t i = 0; i < COUNT_OF(calls); i++)
    if (bytes_mention(code, calls[i])) return true;
  return false;
}

static void sort_container(Object *object, const Container *container, Bytes bytes) {
  const Archs *archs = &object->link->archs;
  bool is_nvidia = text_starts_with(container->triple, "nvptx");
  bool is_amd = text_starts_with(container->triple, "amdgcn");
  bool is_for_gpu = is_nvidia || is_amd;
  const char *device = is_for_gpu ? gpu_named(container->arch, archs) : "cpu";
  Words wanted = archs_names(archs);
  object->has_nvidia |= is_nvidia;
  object->has_amd |= is_amd;
  words_add_once(&object->built_for, device);
  // A library of functions may serve every architecture of its vendor.
  bool is_generic = is_for_gpu && strcmp(container->arch, "generic") == 0;
  if (is_generic && (is_nvidia ? archs->nvidia.count : archs->amd.count)) {
    require(VECTOR_PUSH(&object->code->usable, bytes));
  } else if (words_contain(&wanted, device) && is_usable(object, container, is_for_gpu)) {
    require(VECTOR_PUSH(&object->code->usable, bytes));
    words_add_once(&object->code->devices, device);
    object->code->cpu_needs_lto |= !is_for_gpu && bitcode_has_magic(container->image);
    object->code->cpu_is_sanitized |= !is_for_gpu && is_sanitized(container->image);
  } else {
    object->code->surplus = device;
  }
}

// `ld -r` puts the sections of several objects end to end.
static void visit_containers(Object *object, void (*visit)(Object *, const Container *, Bytes)) {
  const Bytes all = elf_section(&object->code->elf, object->code->section).contents;
  for (size_t at = 0; at < all.size;) {
    Container container;
    require(error_wrap(container_open((Bytes){all.data + at, all.size - at}, &container), "%s",
                       object->name));
    size_t size = MIN(align_up(container.size, CONTAINER_ALIGNMENT), all.size - at);
    visit(object, &container, (Bytes){all.data + at, size});
    at += size;
  }
}

// CUDA and HIP run on their own vendor's devices alone.
static bool lacks_a_device(const Object *object) {
  const Archs *archs = &object->link->archs;
  size_t needed = archs->nvidia.count + archs->amd.count + archs->cpu;
  if (object->is_grid_language)
    needed = object->has_nvidia * archs->nvidia.count + object->has_amd * archs->amd.count;
  return !needed || object->code->devices.count < needed;
}

static const char one_release[] = "give the same --compiler to every compilation and to the link, "
                                  "or keep each release's code in a shared library of its own";

static Error *of_another_release(const Object *object) {
  unsigned ours = object->link->release->number;
  const char *theirs =
      object->release ? string_format("release %u", object->release) : "another release";
  return error_advise(error_new(ERROR_INVALID,
                                "%s was compiled by %s of LLVM, whose device code clang %u cannot "
                                "link",
                                object->name, theirs, ours),
                      "%s", one_release);
}

// The runtime takes the form of a strided update from the release of the whole binary.
static bool has_updates_of_another_form(const Object *object) {
  const Release *release = release_numbered(object->release);
  return release && release->counts_strided_bytes != object->link->release->counts_strided_bytes &&
         bytes_mention(object->code->elf.file, "__tgt_target_data_update");
}

static Error *why_unfit(const Object *object) {
  const char *link_for = archs_name(&object->link->archs);
  const char *our_entries = object->link->release->entry_section;
  if (object->entry_section && strcmp(object->entry_section, our_entries) != 0)
    return of_another_release(object);
  if (!lacks_a_device(object)) return NULL;
  if (is_of_another_release(object)) return of_another_release(object);
  if (object->lacks_lto)
    return error_advise(error_new(ERROR_INVALID,
                                  "the GPU code of %s was compiled without link-time optimization",
                                  object->name),
                        "compile it with `ferry cc --for=%s`", link_for);
  return error_advise(error_new(ERROR_INVALID, "%s was compiled for %s, and this link is for %s",
                                object->name, words_join(&object->built_for, ","), link_for),
                      "give the same --for to every compilation and to the link");
}

// Returns whether the file is an object with device code.
static bool open_object(Object *object, Bytes bytes, const char *tools) {
  DeviceCode *code = object->code;
  code->can_hide = !bitcode_has_magic(bytes);
  Error *unreadable = elf_open(code->can_hide ? bytes : as_elf(bytes, tools), &code->elf);
  bool has_code = !unreadable && code->elf.header.e_type == ET_REL && find_containers(code);
  error_free(unreadable);
  if (!has_code) return false;
  object->release = elf_llvm_release(&code->elf);
  read_entries(object);
  return true;
}

DeviceCode device_code_of(const char *name, Bytes bytes, const LinkSettings *link) {
  DeviceCode code = {0};
  Object object = {name, link, &code};
  if (!open_object(&object, bytes, link->tools)) return (DeviceCode){0};
  visit_containers(&object, sort_container);
  if (has_updates_of_another_form(&object))
    die(error_advise(error_new(ERROR_INVALID,
                               "%s was compiled by release %u of LLVM, whose target updates differ "
                               "from those of clang %u",
                               name, object.release, link->release->number),
                     "%s", one_release));
  code.unfit = why_unfit(&object);
  return code;
}

static void note_container(Object *object, const Container *container, Bytes bytes) {
  object->counts_branches |= bytes_mention(container->image, "__llvm_prf_cnts");
  if (!is_one_of(container->triple, "nvptx* amdgcn*"))
    words_add_once(&object->built_for, "cpu");
  else if (*container->arch && strcmp(container->arch, "generic") != 0)
    words_add_once(&object->built_for, gpu_named(container->arch, &(Archs){0}));
}

// See observe/check/probe/hooks.c.
static bool calls_check_hooks(const Elf *elf) {
  ElfSymbolTable symbols = elf_symbol_table(elf, SHT_SYMTAB);
  for (size_t i = 0; i < symbols.count; i++) {
    const char *hook = word_after(elf_symbol(&symbols, i).name, "__ferry_");
    if (hook && is_one_of(hook, "load*_noabort store*_noabort memcpy memmove memset")) return true;
  }
  return false;
}

Provenance device_code_provenance(const char *name, Bytes bytes, const char *tools) {
  DeviceCode code = {0};
  Object object = {name, .code = &code};
  if (!open_object(&object, bytes, tools)) return (Provenance){0};
  visit_containers(&object, note_container);
  // NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): the words are on the heap
  return (Provenance){object.built_for,
                      object.release,
                      code.has_entries,
                      object.is_grid_language,
                      calls_check_hooks(&code.elf),
                      object.counts_branches};
}

void device_code_hide_surplus(const DeviceCode *code, uint8_t *copy) {
  Elf64_Shdr header = elf_section(&code->elf, code->section).header;
  header.sh_size = 0;
  FOR_EACH (container, &code->usable) {
    memcpy(copy + header.sh_offset + header.sh_size, container->data, container->size);
    header.sh_size += container->size;
  }
  memcpy(copy + code->elf.header.e_shoff + code->section * sizeof header, &header, sizeof header);
}
