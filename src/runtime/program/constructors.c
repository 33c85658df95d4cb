#include "runtime/program/constructors.h"

#include "base/text.h"
#include "runtime/memory/pool.h"
#include "runtime/stream/transfer.h"

#include <string.h>

typedef struct {
  const char *nvptx_kernel, *amdgcn_kernel;
  const char *member_prefix, *start, *end; // nvptx's symbols
} Phase;

static const Phase construction = {"nvptx$device$init", "amdgcn.device.init",
                                   "__init_array_object_", "__init_array_start",
                                   "__init_array_end"};
static const Phase destruction = {"nvptx$device$fini", "amdgcn.device.fini", "__fini_array_object_",
                                  "__fini_array_start", "__fini_array_end"};

typedef struct {
  unsigned long priority;
  uint64_t place; // in the image, which is link order
  uint64_t function;
} Member;
typedef VECTOR(Member) Members;

static int by_priority(const void *left, const void *right) {
  const Member *a = left, *b = right;
  if (a->priority != b->priority) return a->priority < b->priority ? -1 : 1;
  return (a->place > b->place) - (a->place < b->place);
}

// nvptx has no sections for these lists. Each member is a global that holds a function's address,
// named PREFIX_<function>_<hash>_<priority>.
static Error *collect_members(const Program *program, const Phase *phase, Members *members) {
  FOR_EACH (symbol, &program->image->symbols) {
    if (!text_starts_with(symbol->name, phase->member_prefix)) continue;
    Member member = {strtoul(strrchr(symbol->name, '_') + 1, NULL, 10), symbol->entry.st_value, 0};
    TRY(program_read_global(program, symbol->name, &member.function, sizeof member.function));
    TRY(VECTOR_PUSH(members, member));
  }
  if (members->count) qsort(members->items, members->count, sizeof(Member), by_priority);
  return NULL;
}

// The kernel walks the array between two pointers, forwards or backwards as its phase needs.
static Error *run_list_at(const Program *program, const Phase *phase, const Members *members,
                          uint64_t start) {
  uint64_t end = start;
  FOR_EACH (member, members) {
    TRY(transfer((Place){program->device, end}, place_on_host(&member->function), sizeof end));
    end += sizeof end;
  }
  TRY(program_write_global(program, phase->start, &start, sizeof start));
  TRY(program_write_global(program, phase->end, &end, sizeof end));
  return program_run_alone(program, phase->nvptx_kernel);
}

static Error *run_list(const Program *program, const Phase *phase, const Members *members) {
  uintptr_t list;
  TRY(pool_allocate(program->device->pool, members->count * sizeof(uint64_t), &list));
  Error *error = run_list_at(program, phase, members, list);
  return error_first(error, pool_free(program->device->pool, list));
}

static Error *run_phase(const Program *program, const Phase *phase) {
  if (image_find_symbol(program->image, phase->amdgcn_kernel))
    return program_run_alone(program, phase->amdgcn_kernel);
  if (!image_find_symbol(program->image, phase->nvptx_kernel)) return NULL;
  Members members = {0};
  Error *error = collect_members(program, phase, &members);
  if (!error && members.count) error = run_list(program, phase, &members);
  VECTOR_FREE(&members);
  return error;
}

Error *constructors_run(const Program *program) {
  return error_wrap(run_phase(program, &construction), "in the device's global constructors");
}

Error *destructors_run(const Program *program) {
  return error_wrap(run_phase(program, &destruction), "in the device's global destructors");
}
