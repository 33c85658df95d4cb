#include "observe/check/mpi/shapes.h"

#include "observe/check/mpi/library.h"

// Places count the call's arguments from 0.

static int64_t count_at(const MpiCall *call, unsigned place) {
  return call->is_large ? (int64_t)call->arguments[place] : (int)call->arguments[place];
}

static int64_t number_in(MpiWord array, int index, bool is_large) {
  return is_large ? ((const int64_t *)array)[index] : ((const int *)array)[index];
}

static bool is_somebody(const MpiCall *call, unsigned place) {
  return (int)call->arguments[place] != mpi.no_process;
}

static bool is_in_place(const MpiCall *call, unsigned place) {
  return call->arguments[place] == mpi.in_place;
}

// The buffer at `place` is followed by its count and its type.
static void add(Footprint *to, const MpiCall *call, unsigned place) {
  datatypes_add(to, call->arguments[place], 0, count_at(call, place + 1),
                call->arguments[place + 2]);
}

// Between two processes

static void shape_send(const MpiCall *call, Buffers *buffers) {
  if (is_somebody(call, 3)) add(&buffers->reads, call, 0);
}

static void shape_receive(const MpiCall *call, Buffers *buffers) { add(&buffers->writes, call, 0); }

static void shape_exchange(const MpiCall *call, Buffers *buffers) {
  shape_send(call, buffers);
  add(&buffers->writes, call, 5);
}

static void shape_replace(const MpiCall *call, Buffers *buffers) {
  shape_send(call, buffers);
  shape_receive(call, buffers);
}

static void shape_get(const MpiCall *call, Buffers *buffers) {
  if (is_somebody(call, 3)) shape_receive(call, buffers);
}

// Within one

static void add_packed(Footprint *to, const MpiCall *call, unsigned buffer, unsigned position,
                       unsigned count) {
  datatypes_add(to, call->arguments[buffer],
                number_in(call->arguments[position], 0, call->is_large),
                count_at(call, count) * datatypes_size(call->arguments[count + 1]), mpi.byte_type);
}

static void shape_pack(const MpiCall *call, Buffers *buffers) {
  add(&buffers->reads, call, 0);
  add_packed(&buffers->writes, call, 3, 5, 1);
}

static void shape_unpack(const MpiCall *call, Buffers *buffers) {
  add_packed(&buffers->reads, call, 0, 2, 4);
  add(&buffers->writes, call, 3);
}

static void shape_write(const MpiCall *call, Buffers *buffers) { add(&buffers->reads, call, 1); }
static void shape_write_at(const MpiCall *call, Buffers *buffers) { add(&buffers->reads, call, 2); }
static void shape_read(const MpiCall *call, Buffers *buffers) { add(&buffers->writes, call, 1); }
static void shape_read_at(const MpiCall *call, Buffers *buffers) { add(&buffers->writes, call, 2); }

// Collectives

typedef struct {
  MpiWord communicator;
  int rank, size; // the size is 0 for an intercommunicator, whose calls are left out
  bool is_root;
} Group;

static Group group_at(const MpiCall *call, unsigned place) {
  Group group = {mpi_handle(call->arguments[place])};
  int is_inter;
  if (mpi.Comm_test_inter(group.communicator, &is_inter) || is_inter ||
      mpi.Comm_rank(group.communicator, &group.rank) ||
      mpi.Comm_size(group.communicator, &group.size))
    return (Group){0};
  group.is_root = (int)call->arguments[place - 1] == group.rank; // if the call has one
  return group;
}

static void shape_bcast(const MpiCall *call, Buffers *buffers) {
  const Group group = group_at(call, 4);
  if (group.size) add(group.is_root ? &buffers->reads : &buffers->writes, call, 0);
}

static void add_reduction(const MpiCall *call, Buffers *buffers, int64_t sent, int64_t received) {
  const MpiWord *arguments = call->arguments;
  datatypes_add(&buffers->reads, arguments[is_in_place(call, 0)], 0, sent, arguments[3]);
  datatypes_add(&buffers->writes, arguments[1], 0, received, arguments[3]);
}

static void shape_reduce(const MpiCall *call, Buffers *buffers) {
  const Group group = group_at(call, 6);
  int64_t count = count_at(call, 2);
  if (group.size) add_reduction(call, buffers, count, group.is_root ? count : 0);
}

static void shape_allreduce(const MpiCall *call, Buffers *buffers) {
  add_reduction(call, buffers, count_at(call, 2), count_at(call, 2));
}

static void shape_exscan(const MpiCall *call, Buffers *buffers) {
  add_reduction(call, buffers, count_at(call, 2), group_at(call, 5).rank ? count_at(call, 2) : 0);
}

static void shape_reduce_scatter_block(const MpiCall *call, Buffers *buffers) {
  const Group group = group_at(call, 5);
  if (group.size) add_reduction(call, buffers, count_at(call, 2) * group.size, count_at(call, 2));
}

static void shape_reduce_scatter(const MpiCall *call, Buffers *buffers) {
  const Group group = group_at(call, 5);
  int64_t total = 0;
  for (int rank = 0; rank < group.size; rank++)
    total += number_in(call->arguments[2], rank, call->is_large);
  if (group.size)
    add_reduction(call, buffers, total, number_in(call->arguments[2], group.rank, call->is_large));
}

// A buffer with a block for each process, and the arguments that follow it.
typedef struct {
  enum {
    SINGLE, // count, type: it is the same block for all
    EVEN,   // count, type
    VARIED, // counts, displacements in items, type
    TYPED,  // counts, displacements in bytes, types
  } kind;
  unsigned place;
  bool has_wide_displacements;
} Blocks;

static unsigned place_after(Blocks blocks) { return blocks.place + (blocks.kind < VARIED ? 3 : 4); }

static void add_block(Footprint *to, const MpiCall *call, Blocks blocks, int index) {
  const MpiWord *at = call->arguments + blocks.place;
  if (blocks.kind < VARIED) {
    int64_t count = count_at(call, blocks.place + 1);
    datatypes_add(to, at[0], blocks.kind == EVEN ? index * count : 0, count, at[2]);
    return;
  }
  int64_t count = number_in(at[1], index, call->is_large);
  int64_t displacement = number_in(at[2], index, call->is_large || blocks.has_wide_displacements);
  if (blocks.kind == VARIED)
    datatypes_add(to, at[0], displacement, count, at[3]);
  else
    datatypes_add(to, at[0] + (MpiWord)displacement, 0, count, mpi_handle_at(at[3], (size_t)index));
}

// In place, a process's own block stays where it is, and is read only if others get it.
static void add_gathering(const MpiCall *call, Buffers *buffers, Blocks all, bool is_for_all) {
  const Group group = group_at(call, place_after(all) + !is_for_all);
  bool stays = is_in_place(call, 0);
  if (group.size && !stays) add(&buffers->reads, call, 0);
  for (int rank = 0; (is_for_all || group.is_root) && rank < group.size; rank++)
    if (!stays || rank != group.rank)
      add_block(&buffers->writes, call, all, rank);
    else if (is_for_all)
      add_block(&buffers->reads, call, all, rank);
}

static void add_scattering(const MpiCall *call, Buffers *buffers, Blocks all) {
  unsigned own = place_after(all);
  const Group group = group_at(call, own + 4);
  bool stays = is_in_place(call, own);
  if (group.size && !stays) add(&buffers->writes, call, own);
  for (int rank = 0; group.is_root && rank < group.size; rank++)
    if (!stays || rank != group.rank) add_block(&buffers->reads, call, all, rank);
}

static void add_all_to_all(const MpiCall *call, Buffers *buffers, Blocks sent) {
  const Blocks received = {sent.kind, place_after(sent)};
  const Group group = group_at(call, place_after(received));
  bool stays = is_in_place(call, 0);
  for (int rank = 0; rank < group.size; rank++) {
    if (stays && rank == group.rank) continue;
    add_block(&buffers->reads, call, stays ? received : sent, rank);
    add_block(&buffers->writes, call, received, rank);
  }
}

// At the edge of a grid the neighbour is nobody, and its block is not used.
static bool has_neighbour(const Group *grid, int index) {
  int ranks[2];
  return !mpi.Cart_shift(grid->communicator, index / 2, 1, &ranks[0], &ranks[1]) &&
         ranks[index % 2] != mpi.no_process;
}

static void add_neighbours(const MpiCall *call, Buffers *buffers, Blocks sent, Blocks received) {
  const Group group = group_at(call, place_after(received));
  int topology, sources = 0, targets = 0, is_weighted;
  if (!group.size || mpi.Topo_test(group.communicator, &topology)) return;
  bool is_grid = topology == mpi.cartesian;
  if (is_grid && !mpi.Cartdim_get(group.communicator, &sources))
    targets = sources *= 2;
  else if (topology == mpi.graph &&
           !mpi.Graph_neighbors_count(group.communicator, group.rank, &sources))
    targets = sources;
  else if (mpi.Dist_graph_neighbors_count(group.communicator, &sources, &targets, &is_weighted))
    return;
  for (int index = 0; index < MAX(sources, targets); index++) {
    if (is_grid && !has_neighbour(&group, index)) continue;
    if (index < targets) add_block(&buffers->reads, call, sent, index);
    if (index < sources) add_block(&buffers->writes, call, received, index);
  }
}

#define SHAPE(name, adder, ...)                                                                    \
  static void shape_##name(const MpiCall *call, Buffers *buffers) {                                \
    adder(call, buffers, __VA_ARGS__);                                                             \
  }
SHAPE(gather, add_gathering, (Blocks){EVEN, 3}, false)
SHAPE(gatherv, add_gathering, (Blocks){VARIED, 3}, false)
SHAPE(allgather, add_gathering, (Blocks){EVEN, 3}, true)
SHAPE(allgatherv, add_gathering, (Blocks){VARIED, 3}, true)
SHAPE(scatter, add_scattering, (Blocks){EVEN})
SHAPE(scatterv, add_scattering, (Blocks){VARIED})
SHAPE(alltoall, add_all_to_all, (Blocks){EVEN})
SHAPE(alltoallv, add_all_to_all, (Blocks){VARIED})
SHAPE(alltoallw, add_all_to_all, (Blocks){TYPED})
SHAPE(neighbor_allgather, add_neighbours, (Blocks){SINGLE}, (Blocks){EVEN, 3})
SHAPE(neighbor_allgatherv, add_neighbours, (Blocks){SINGLE}, (Blocks){VARIED, 3})
SHAPE(neighbor_alltoall, add_neighbours, (Blocks){EVEN}, (Blocks){EVEN, 3})
SHAPE(neighbor_alltoallv, add_neighbours, (Blocks){VARIED}, (Blocks){VARIED, 4})
SHAPE(neighbor_alltoallw, add_neighbours, (Blocks){TYPED, 0, true}, (Blocks){TYPED, 4, true})

Shape *mpi_shape_of(MpiFunction function) {
  static Shape *const shapes[] = {
#define FUNCTION(name, shape, ...) shape_##shape,
#define MANAGER(...) NULL,
#include "observe/check/mpi/functions.def"
  };
  return shapes[function];
}
