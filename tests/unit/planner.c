// Holds the planner against a naive model, over random sequences of constructs that move real
// bytes. Usage: planner [SEQUENCES]
#include "openmp/map/inspect.h"
#include "planner_model.h"
#include "unit.h"

enum { CONSTRUCTS_IN_SEQUENCE = 16, POINTER = sizeof(void *) };

static unsigned sequence_count = 3000;

typedef struct {
  unsigned seed;
  _Alignas(MEMORY) uint8_t host[MEMORY];
  MapTable *table;
  Plan plan;
  long live_allocations;
  Model model;
} World;

static bool chance(World *world, size_t in) { return !random_below(&world->seed, in); }

static uint8_t *on_device(World *world, int at) {
  uintptr_t address;
  assert_ok(map_translate(world->table, (uintptr_t)&world->host[at], &address));
  return (uint8_t *)address;
}

// An aligned power of two, so any two are disjoint or nested.
static Clause random_clause(World *world, ConstructKind kind, uint32_t direction) {
  int size = POINTER << random_below(&world->seed, 4);
  int begin = size * (int)random_below(&world->seed, (size_t)(MEMORY / size));
  uint32_t flags = chance(world, 12) ? MAP_PRESENT : 0;
  if (kind == CONSTRUCT_UPDATE) return (Clause){begin, begin + size, flags | direction};
  if (kind != CONSTRUCT_EXIT_DATA && !chance(world, 3)) flags |= MAP_TO;
  if (kind != CONSTRUCT_ENTER_DATA && !chance(world, 3)) flags |= MAP_FROM;
  if (chance(world, 4)) flags |= MAP_ALWAYS;
  if (chance(world, 6))
    flags |= MAP_HOLD;
  else if (kind == CONSTRUCT_EXIT_DATA && chance(world, 4))
    flags |= MAP_DELETE;
  return (Clause){begin, begin + size, flags};
}

static Clauses random_clauses(World *world, ConstructKind kind) {
  Clauses clauses = {0};
  uint32_t direction = chance(world, 2) ? MAP_TO : MAP_FROM;
  for (size_t left = 1 + random_below(&world->seed, COUNT_OF(clauses.items)); left--;)
    clauses.items[clauses.count++] = random_clause(world, kind, direction);
  return clauses;
}

static void add_items(World *world, const Clauses *clauses) {
  FOR_EACH (clause, clauses) {
    uintptr_t begin = (uintptr_t)&world->host[clause->begin];
    assert_ok(
        VECTOR_PUSH(&world->plan.items, (MapItem){ITEM_DATA, clause->flags, (uintptr_t)world->host,
                                                  begin, (size_t)(clause->end - clause->begin),
                                                  .result = (int32_t)world->plan.results.count}));
    assert_ok(VECTOR_PUSH(&world->plan.results, 0));
  }
}

static void copy(const Pieces *pieces, Direction direction) {
  FOR_EACH (piece, pieces) {
    void *device = (void *)piece->device;
    memcpy(direction == TO_DEVICE ? device : piece->host,
           direction == TO_DEVICE ? piece->host : device, piece->size);
  }
}

static void place(World *world) {
  FOR_EACH (allocation, &world->plan.allocations) {
    void *memory = aligned_alloc(256, align_up(allocation->size, 256));
    allocation->address = (uintptr_t)memset(memory, FRESH, allocation->size);
    world->live_allocations++;
  }
  assert_ok(map_place(&world->plan));
}

static void conclude(World *world) {
  do {
    copy(&world->plan.downloads, TO_HOST);
    assert_ok(map_conclude(&world->plan));
  } while (world->plan.downloads.count);
  FOR_EACH (address, &world->plan.frees) free((void *)*address), world->live_allocations--;
}

// It reaches the data as compiled code does, from each item's base.
static void run_kernel(World *world, const Clauses *clauses) {
  FOR_EACH (clause, clauses) {
    uint8_t *base = (uint8_t *)world->plan.results.items[clause - clauses->items];
    EACH_BYTE (at, clause) {
      if (world->model.bytes[at].is_attached) continue;
      base[at] += 3;
      world->model.bytes[at].on_device += 3;
    }
  }
}

// The first word of the first item is to point at the last item.
static void ask_to_attach(World *world, const Clauses *clauses) {
  uintptr_t pointer = (uintptr_t)&world->host[clauses->items[0].begin];
  uintptr_t target = (uintptr_t)&world->host[clauses->items[clauses->count - 1].begin];
  assert_ok(VECTOR_PUSH(&world->plan.items, (MapItem){ITEM_ATTACH, 0, target, pointer, POINTER,
                                                      .target = target, .result = NO_RESULT}));
}

static void attach_in_model(World *world, const Clauses *clauses) {
  uintptr_t target = (uintptr_t)on_device(world, clauses->items[clauses->count - 1].begin);
  for (int i = 0; i < POINTER; i++) {
    ModelByte *byte = &world->model.bytes[clauses->items[0].begin + i];
    byte->is_attached = true;
    byte->on_device = (uint8_t)(target >> 8 * i);
  }
}

static void enter(World *world, ConstructKind kind, const Clauses *clauses, bool attaches) {
  model_enter(&world->model, clauses);
  place(world);
  copy(&world->plan.uploads, TO_DEVICE);
  if (world->plan.has_arrivals) map_publish_arrivals(&world->plan);
  if (attaches) attach_in_model(world, clauses);
  if (kind != CONSTRUCT_TARGET) return;
  run_kernel(world, clauses);
  assert_ok(map_leave_early(&world->plan));
  model_exit(&world->model, clauses);
}

static void run_construct(World *world, ConstructKind kind, const Clauses *clauses) {
  Plan *plan = &world->plan;
  bool enters = kind == CONSTRUCT_TARGET || kind == CONSTRUCT_ENTER_DATA;
  bool attaches = enters && chance(world, 4);
  map_plan_start(plan, world->table, kind);
  add_items(world, clauses);
  if (attaches) ask_to_attach(world, clauses);
  Error *error = (enters ? map_enter : kind == CONSTRUCT_UPDATE ? map_update : map_exit)(plan);
  assert_int_equal(error != NULL, model_refuses(&world->model, kind, clauses));
  if (error) {
    error_free(error);
    return;
  }
  if (enters) {
    enter(world, kind, clauses, attaches);
  } else {
    copy(&plan->uploads, TO_DEVICE);
    const Clauses present = present_clauses(&world->model, clauses);
    (kind == CONSTRUCT_UPDATE ? model_update : model_exit)(&world->model, &present);
  }
  conclude(world);
}

static void compare(World *world, unsigned sequence) {
  CountedMappings mappings = {0};
  assert_ok(map_list(world->table, &mappings));
  Model seen = {0};
  FOR_EACH (listed, &mappings) {
    int begin = (int)(listed->mapping.host - (uintptr_t)world->host);
    for (int i = 0; i < (int)listed->mapping.size; i++)
      seen.bytes[begin + i] =
          (ModelByte){begin, begin + (int)listed->mapping.size, (int)listed->count,
                      (int)listed->holds, .on_device = ((uint8_t *)listed->mapping.device)[i]};
  }
  VECTOR_FREE(&mappings);
  for (int at = 0; at < MEMORY; at++) {
    seen.bytes[at].on_host = world->host[at];
    if (memcmp(&seen.bytes[at], &world->model.bytes[at], offsetof(ModelByte, is_attached)) != 0)
      fail_msg("sequence %u: byte %d differs from the model's", sequence, at);
  }
}

static void unmap_all(World *world) {
  for (int at = 0; at < MEMORY; at++) {
    const ModelByte *byte = &world->model.bytes[at];
    while (is_mapped(byte))
      run_construct(world, CONSTRUCT_EXIT_DATA,
                    &(Clauses){{{byte->begin, byte->end, byte->holds ? MAP_HOLD : MAP_DELETE}}, 1});
  }
}

static void agrees_with_the_model(void **state) {
  static World world;
  assert_ok(map_table_create(true, &world.table));
  for (unsigned sequence = 0; sequence < sequence_count; sequence++) {
    world.seed = sequence;
    for (int step = 0; step < CONSTRUCTS_IN_SEQUENCE; step++) {
      for (int at = step % 3; at < MEMORY; at += 3)
        world.model.bytes[at].on_host = world.host[at] = (uint8_t)(at + 7 * step);
      ConstructKind kind = (ConstructKind)random_below(&world.seed, CONSTRUCT_UPDATE + 1);
      const Clauses clauses = random_clauses(&world, kind);
      run_construct(&world, kind, &clauses);
      compare(&world, sequence);
    }
    unmap_all(&world);
    assert_false(map_holds_data(world.table));
    assert_int_equal(world.live_allocations, 0);
  }
  map_plan_destroy(&world.plan);
  map_table_destroy(world.table);
}

int main(int argc, char **argv) {
  if (argc > 1) sequence_count = (unsigned)strtoul(argv[1], NULL, 10);
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_model)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
