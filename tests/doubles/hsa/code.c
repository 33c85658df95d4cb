// The loader. Like the real one, it knows only a code object's dynamic symbols.
#include "base/range_tree.h"
#include "double.h"
#include "image/image.h"

typedef struct {
  Bytes bytes;
  unsigned executables;
} Reader;

typedef struct {
  Reader *reader; // NULL until a code object is loaded
  Image image;
  AmdMetadata metadata;
  unsigned agent;
  uintptr_t base;
  bool is_frozen;
} Executable;

// Each maps its handles to their objects. A symbol's is its address, and leads to its executable.
static RangeTree readers, executables, symbols;

static uint64_t add_handle(RangeTree *handles, size_t size) {
  static uint64_t last;
  void *object = calloc(1, size);
  insist(object && !range_tree_put(handles, ++last, object), "memory must last");
  return last;
}

static void *live(const RangeTree *handles, uint64_t handle) {
  void *object = range_tree_get(handles, handle);
  insist(object, "a handle must have been created, and not destroyed");
  return object;
}

static hsa_status_t remove_handle(RangeTree *handles, uint64_t handle) {
  free(live(handles, handle));
  range_tree_remove(handles, handle);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_create_from_memory(const void *bytes, size_t size,
                                                       hsa_code_object_reader_t *reader) {
  CALL();
  insist(bytes && size, "a reader needs bytes");
  reader->handle = add_handle(&readers, sizeof(Reader));
  ((Reader *)live(&readers, reader->handle))->bytes = (Bytes){bytes, size};
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t reader) {
  CALL();
  insist(!((Reader *)live(&readers, reader.handle))->executables,
         "a reader must outlive its executables");
  return remove_handle(&readers, reader.handle);
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t profile,
                                       hsa_default_float_rounding_mode_t rounding,
                                       const char *options, hsa_executable_t *executable) {
  CALL();
  insist(profile == HSA_PROFILE_BASE, "an executable must have its agent's profile");
  executable->handle = add_handle(&executables, sizeof(Executable));
  return HSA_STATUS_SUCCESS;
}

static void check_target(const Image *image) {
  AmdTarget built, gpu = gpu_target();
  insist(image->kind == IMAGE_AMD && !amd_target_parse(image->arch, &built) &&
             amd_processor_runs_on(built.processor, gpu.processor) &&
             (!built.xnack || built.xnack == gpu.xnack) &&
             (!built.sramecc || built.sramecc == gpu.sramecc),
         "a code object must be for the agent's processor and features");
}

static void place_segments(Executable *executable) {
  const Elf *elf = &executable->image.elf;
  size_t size = 0;
  for (size_t i = 0; i < elf->header.e_phnum; i++)
    size = MAX(size, elf_segment(elf, i).p_vaddr + elf_segment(elf, i).p_memsz);
  executable->base = add_allocation(executable->agent, POOL_COARSE, size);
  char *memory = memset(reach(executable->agent, executable->base, size), 0, size);
  for (size_t i = 0; i < elf->header.e_phnum; i++) {
    Elf64_Phdr segment = elf_segment(elf, i);
    if (segment.p_type == PT_LOAD)
      memcpy(memory + segment.p_vaddr, elf->file.data + segment.p_offset, segment.p_filesz);
  }
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t handle, hsa_agent_t agent,
                                                   hsa_code_object_reader_t reader,
                                                   const char *options,
                                                   hsa_loaded_code_object_t *loaded) {
  CALL();
  Executable *executable = live(&executables, handle.handle);
  insist(!executable->is_frozen && !executable->reader, "an executable is loaded once, unfrozen");
  executable->reader = live(&readers, reader.handle);
  executable->reader->executables++;
  executable->agent = agent_number(agent);
  insist(elf_has_magic(executable->reader->bytes) &&
             !image_open(executable->reader->bytes, &executable->image) &&
             !amd_metadata_read(&executable->image.elf, &executable->metadata),
         "a code object must be a sound ELF file");
  check_target(&executable->image);
  place_segments(executable);
  ElfSymbolTable table = elf_symbol_table(&executable->image.elf, SHT_DYNSYM);
  for (size_t i = 1; i < table.count; i++)
    if (elf_symbol(&table, i).entry.st_shndx == SHN_UNDEF)
      return HSA_STATUS_ERROR_VARIABLE_UNDEFINED;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_freeze(hsa_executable_t handle, const char *options) {
  CALL();
  Executable *executable = live(&executables, handle.handle);
  insist(executable->reader && !executable->is_frozen, "an executable is frozen once, loaded");
  executable->is_frozen = true;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t handle) {
  CALL();
  Executable *executable = live(&executables, handle.handle);
  if (executable->reader) {
    executable->reader->executables--;
    for (RangeHit hit;
         (hit = range_tree_at_or_after(&symbols, executable->base)).value == executable;)
      range_tree_remove(&symbols, hit.key);
    remove_allocation(executable->base);
    amd_metadata_free(&executable->metadata);
    image_close(&executable->image);
  }
  return remove_handle(&executables, handle.handle);
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t handle, const char *name,
                                               const hsa_agent_t *agent,
                                               hsa_executable_symbol_t *found) {
  CALL();
  Executable *executable = live(&executables, handle.handle);
  insist(executable->is_frozen, "symbols have addresses only in a frozen executable");
  insist(agent && agent_number(*agent) == executable->agent, "a symbol belongs to its agent");
  ElfSymbolTable table = elf_symbol_table(&executable->image.elf, SHT_DYNSYM);
  for (size_t i = 1; i < table.count; i++) {
    ElfSymbol symbol = elf_symbol(&table, i);
    if (ELF64_ST_TYPE(symbol.entry.st_info) != STT_OBJECT || strcmp(symbol.name, name) != 0)
      continue;
    found->handle = executable->base + symbol.entry.st_value;
    insist(!range_tree_put(&symbols, found->handle, executable), "memory must last");
    return HSA_STATUS_SUCCESS;
  }
  return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
}

static const AmdKernel *described_by(uint64_t symbol) {
  const Executable *executable = live(&symbols, symbol);
  FOR_EACH (kernel, &executable->metadata.kernels) {
    char *name = strndup((const char *)kernel->symbol.data, kernel->symbol.size);
    const ElfSymbol *descriptor = image_find_symbol(&executable->image, name);
    free(name);
    if (descriptor && executable->base + descriptor->entry.st_value == symbol) return kernel;
  }
  return NULL;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t symbol,
                                            hsa_executable_symbol_info_t attribute, void *value) {
  CALL();
  insist(attribute == (described_by(symbol.handle) ? HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT
                                                   : HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS),
         "the attribute must suit the kind of symbol");
  return ANSWER(uint64_t, symbol.handle);
}

const AmdKernel *kernel_at(unsigned agent, uint64_t descriptor) {
  const AmdKernel *kernel = described_by(descriptor);
  insist(kernel && ((Executable *)live(&symbols, descriptor))->agent == agent,
         "a dispatch must name a kernel that is loaded on its agent");
  return kernel;
}
