#include "openmp/queueing/chain.h"

#include "openmp/libomp/helpers.h"
#include "openmp/nowait.h"
#include "openmp/queueing/run.h"

#include <string.h>

enum { LONGEST_CYCLE = 8, MOST_DEPENDENCES = 16, TASK_ALIGNMENT = 64 };
enum { DEPEND_IN = 1, DEPEND_OUT = 2 };

// The builder holds a task's last link so as to add another, and the task holds those that it has
// yet to run. Whichever sets `next` first decides whether there is one.
typedef struct Link {
  _Atomic(struct Link *) next; // the link itself, if it is the last for good
  atomic_int holders;
  TaskRequest request;
  _Alignas(TASK_ALIGNMENT) HostTask task; // the program's variables follow
} Link;

typedef struct {
  Dependence items[MOST_DEPENDENCES];
  int32_t count;
} Needs;

// Those of the latest links, each of which depends on the one before.
typedef struct {
  Needs needs[LONGEST_CYCLE];
  size_t length;
  size_t cycle; // the task of `last` has the dependences of so many links
  Link *last;
} Chain;

static void (*give_up)(Error *);
static _Thread_local Chain *building;
static _Thread_local Link *running;

void chain_start(void (*fail)(Error *)) { give_up = fail; }

static void release(Link *link) {
  if (link && --link->holders == 0) free(link);
}

// Sets `next` unless it is set, and returns it.
static Link *decide_next(Link *link, Link *next) {
  Link *decided = NULL;
  return atomic_compare_exchange_strong(&link->next, &decided, next) ? next : decided;
}

bool chain_is_running(void) { return running; }
bool chain_goes_on(void) { return running && decide_next(running, running) != running; }

static int32_t run_links(int32_t thread, HostTask *task) {
  Link *outer = running;
  for (running = *(Link **)task->shareds; running;) {
    Link *link = running;
    link->request.entry(thread, &link->task);
    running = chain_goes_on() ? link->next : NULL;
    release(link);
  }
  running = outer;
  Construct *construct = run_take();
  Error *error = construct ? nowait_finish(construct) : NULL;
  if (error) give_up(error);
  return 0;
}

Error *chain_make_link(const TaskRequest *request, HostTask **task) {
  size_t shareds = align_up(offsetof(Link, task) + request->task_size, sizeof(void *));
  Link *link = aligned_alloc(
      TASK_ALIGNMENT, align_up(shareds + request->shareds_size + sizeof *link, TASK_ALIGNMENT));
  if (!link) return error_out_of_host_memory();
  *link = (Link){NULL, 2, *request, {(char *)link + shareds, run_links}};
  *task = &link->task;
  return NULL;
}

bool chain_is_link(const HostTask *task) { return task->entry == run_links; }

static void start_task(Link *link, Dependences dependences) {
  const TaskRequest *request = &link->request;
  HostTask *task = helpers_make_task(request->ident, request->thread, request->flags, sizeof *task,
                                     sizeof(Link *), run_links, request->device);
  *(Link **)task->shareds = link;
  __kmpc_omp_task_with_deps(request->ident, request->thread, task, dependences.count,
                            dependences.items, 0, NULL);
}

// Returns false unless they are few, and all `in`, `out` or `inout`.
static bool read_needs(Dependences dependences, Needs *needs) {
  if (dependences.count > MOST_DEPENDENCES) return false;
  needs->count = dependences.count;
  for (int32_t i = 0; i < needs->count; i++) {
    needs->items[i] = dependences.items[i];
    if (!needs->items[i].address || needs->items[i].flags > (DEPEND_IN | DEPEND_OUT)) return false;
  }
  return true;
}

static bool are_same(const Needs *a, const Needs *b) {
  if (a->count != b->count) return false;
  for (int32_t i = 0; i < a->count; i++)
    if (a->items[i].address != b->items[i].address || a->items[i].flags != b->items[i].flags)
      return false;
  return true;
}

static bool conflict(const Needs *a, const Needs *b) {
  for (const Dependence *x = a->items; x < a->items + a->count; x++)
    for (const Dependence *y = b->items; y < b->items + b->count; y++)
      if (x->address == y->address && ((x->flags | y->flags) & DEPEND_OUT)) return true;
  return false;
}

// The latest link is 1 back.
static Needs *needs_back(Chain *chain, size_t back) {
  return &chain->needs[(chain->length - back) % LONGEST_CYCLE];
}

static size_t shortest_cycle(Chain *chain, const Needs *needs) {
  for (size_t back = 1; back <= MIN(chain->length, LONGEST_CYCLE); back++)
    if (are_same(needs_back(chain, back), needs)) return back;
  return 1;
}

// The earlier links' dependences hold the new task up no more than those links do.
static void start_cycle(Chain *chain, Link *link) {
  Dependence all[LONGEST_CYCLE * MOST_DEPENDENCES];
  int32_t count = 0;
  for (size_t back = 1; back <= chain->cycle; back++) {
    const Needs *needs = needs_back(chain, back);
    memcpy(all + count, needs->items, (size_t)needs->count * sizeof *all);
    count += needs->count;
  }
  start_task(link, (Dependences){all, count});
}

static void leave_last(Chain *chain) {
  if (chain->last) decide_next(chain->last, chain->last);
  release(chain->last);
  chain->last = NULL;
}

static void extend(Chain *chain, Link *link, const Needs *needs) {
  if (chain->length && !conflict(needs_back(chain, 1), needs)) chain->length = 0;
  bool repeats = chain->length && are_same(needs_back(chain, chain->cycle), needs);
  bool joins = repeats && decide_next(chain->last, link) == link;
  if (!repeats) chain->cycle = shortest_cycle(chain, needs);
  leave_last(chain);
  chain->last = link;
  chain->length++;
  *needs_back(chain, 1) = *needs;
  if (!joins) start_cycle(chain, link);
}

// libomp may run tasks at once, and they may build chains of their own.
void chain_add(HostTask *task, Dependences dependences) {
  Link *link = CONTAINER_OF(task, Link, task);
  Chain *chain = building;
  Needs needs;
  if (!read_needs(dependences, &needs) || (!chain && !(chain = calloc(1, sizeof *chain)))) {
    chain_end();
    link->holders = 1;
    start_task(link, dependences);
    return;
  }
  building = NULL;
  extend(chain, link, &needs);
  building = chain;
}

void chain_end(void) {
  if (!building) return;
  leave_last(building);
  free(building);
  building = NULL;
}
