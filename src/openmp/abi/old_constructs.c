// The calls that came before __tgt_target_kernel. Those without "mapper" in their name are older
// still, and have no source place, names or mappers. Each becomes today's form.
#include "base/export.h"
#include "openmp/abi/constructs.h"

#define LISTS int32_t count, void **bases, void **begins, const int64_t *sizes, const int64_t *types
#define MORE_LISTS const char *const *names, void *const *mappers

// Announced just before the launch that it is for.
static _Thread_local uint64_t next_trip_count;

EXPORT void __kmpc_push_target_tripcount(int64_t device, uint64_t trip_count) {
  next_trip_count = trip_count;
}

EXPORT void __kmpc_push_target_tripcount_mapper(const Ident *ident, int64_t device,
                                                uint64_t trip_count) {
  next_trip_count = trip_count;
}

static int launch(const Ident *ident, int64_t device, const void *key, LISTS, MORE_LISTS,
                  int32_t teams, int32_t threads, bool is_nowait) {
  const KernelArguments arguments = {1,     (uint32_t)count, bases,   begins,         sizes,
                                     types, names,           mappers, next_trip_count};
  next_trip_count = 0;
  return constructs_run_kernel(ident, device, teams, threads, key, &arguments, is_nowait);
}

// As today, the nowait forms are called from a task that has met its dependences.
#define LAUNCHES(nowait, is_nowait)                                                                \
  EXPORT int __tgt_target##nowait(int64_t device, const void *key, LISTS) {                        \
    EVENT_NOTE_CALLER();                                                                           \
    return launch(NULL, device, key, count, bases, begins, sizes, types, NULL, NULL,               \
                  NO_TEAMS_CONSTRUCT, 0, is_nowait);                                               \
  }                                                                                                \
  EXPORT int __tgt_target_teams##nowait(int64_t device, const void *key, LISTS, int32_t teams,     \
                                        int32_t threads) {                                         \
    EVENT_NOTE_CALLER();                                                                           \
    return launch(NULL, device, key, count, bases, begins, sizes, types, NULL, NULL, teams,        \
                  threads, is_nowait);                                                             \
  }                                                                                                \
  EXPORT int __tgt_target##nowait##_mapper(const Ident *ident, int64_t device, const void *key,    \
                                           LISTS, MORE_LISTS) {                                    \
    EVENT_NOTE_CALLER();                                                                           \
    return launch(ident, device, key, count, bases, begins, sizes, types, names, mappers,          \
                  NO_TEAMS_CONSTRUCT, 0, is_nowait);                                               \
  }                                                                                                \
  EXPORT int __tgt_target_teams##nowait##_mapper(const Ident *ident, int64_t device,               \
                                                 const void *key, LISTS, MORE_LISTS,               \
                                                 int32_t teams, int32_t threads) {                 \
    EVENT_NOTE_CALLER();                                                                           \
    return launch(ident, device, key, count, bases, begins, sizes, types, names, mappers, teams,   \
                  threads, is_nowait);                                                             \
  }

LAUNCHES(, false)
LAUNCHES(_nowait, true)

#define DATA_CONSTRUCT(symbol, kind, is_nowait)                                                    \
  EXPORT void symbol(int64_t device, LISTS) {                                                      \
    EVENT_NOTE_CALLER();                                                                           \
    constructs_run_data(NULL, device, kind, is_nowait,                                             \
                        &(Arguments){count, bases, begins, sizes, types});                         \
  }

DATA_CONSTRUCT(__tgt_target_data_begin, CONSTRUCT_ENTER_DATA, false)
DATA_CONSTRUCT(__tgt_target_data_begin_nowait, CONSTRUCT_ENTER_DATA, true)
DATA_CONSTRUCT(__tgt_target_data_end, CONSTRUCT_EXIT_DATA, false)
DATA_CONSTRUCT(__tgt_target_data_end_nowait, CONSTRUCT_EXIT_DATA, true)
DATA_CONSTRUCT(__tgt_target_data_update, CONSTRUCT_UPDATE, false)
DATA_CONSTRUCT(__tgt_target_data_update_nowait, CONSTRUCT_UPDATE, true)
