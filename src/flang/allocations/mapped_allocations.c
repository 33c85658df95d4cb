// Ends a kernel that changes what is allocated of a mapped variable, which OpenMP forbids. The host
// would never see the new memory, and the old is not the device's heap's to take.
//
// Each statement that may do so adds the change in the allocated addresses to a balance, which must
// be 0 again at the end. While it is 0, nothing may be deallocated.
//
//   omp.target { hlfir.assign %b to %a realloc }
// becomes
//   omp.target {
//     start(%watch);  refuse_release(%watch, whether the shapes differ)
//     %before = base of %a;  hlfir.assign %b to %a realloc;  note(%watch, base of %a - %before)
//     end(%watch)
//
// A procedure of this file that has such statements is copied, to take the watch as an argument.
// One of another file has a twin that does. A call through a binding or a pointer is itself such a
// statement, unless other threads may change the variable meanwhile: then nothing is watched.
#include "flang/allocations/probes.h"
#include "flang/allocations/sites.h"
#include "flang/allocations/twins.h"
#include "flang/build.h"
#include "flang/concurrent/analysis/callees.h"
#include "flang/kernels/entries.h"
#include "wire/fortran.h"

#include <string.h>

// A procedure, as one SITE_CALLS leads into it.
typedef struct {
  MlirOperation procedure, copy;
  int place;
  bool is_nested, is_shared;
} Visit;

typedef VECTOR(Visit) Visits;

typedef struct {
  MlirOperation global; // null unless the variable is `declare target`
  bool is_hidden;
  // An unseen procedure may change what the probes round its call do not reach. The balance then
  // leaves out all such parts, or it could count one half of a pair.
  bool is_shallow;
  bool has_shared_twins; // which are probed from outside too, if the balance is shallow
  Visits copies;
} Watched;

static Visit *find_visit(const Visits *visits, const Site *call) {
  MlirOperation callee = fir_callee(call->statement);
  FOR_EACH (visit, visits) {
    if (mlirOperationEqual(visit->procedure, callee) && visit->place == call->place &&
        visit->is_nested == call->is_nested && visit->is_shared == call->is_shared)
      return visit;
  }
  return NULL;
}

static Visit visit_for(const Site *call) {
  return (Visit){site_callee(call->statement), .place = call->place, call->is_nested,
                 call->is_shared};
}

// Adds those that `site` stands for, with the callee's in the place of a SITE_CALLS.
static void gather(const Watched *watched, const Site *site, Visits *seen, Sites *all) {
  if (site->kind != SITE_CALLS) {
    fir_require(VECTOR_PUSH(all, *site));
  } else if (!find_visit(seen, site)) {
    fir_require(VECTOR_PUSH(seen, visit_for(site)));
    const Sites inner = sites_behind(site, site_callee(site->statement), watched->global);
    FOR_EACH (each, &inner) gather(watched, each, seen, all);
  }
}

static Sites all_behind(const Watched *watched, const Site *site) {
  Sites all = {0};
  gather(watched, site, &(Visits){0}, &all);
  return all;
}

static const char *type_at(const Watched *watched, const Site *site) {
  if (!mlirValueIsNull(site->object)) return fir_type_of(site->object);
  return string_format("!fir.ref<%s>", fir_attribute(watched->global, "type"));
}

// The probes round a call that several threads make would each count one thread's change.
static void judge(Watched *watched, const Site *site) {
  const Sites all = all_behind(watched, site);
  FOR_EACH (each, &all) {
    if (each->kind == SITE_HIDES || (each->kind == SITE_CALLS_UNSEEN && each->is_shared))
      watched->is_hidden = true;
    if (each->kind == SITE_CALLS_TWIN && each->is_shared) watched->has_shared_twins = true;
    if (each->kind == SITE_CALLS_UNSEEN && each->place != BY_NAME &&
        !probe_sees_all(type_at(watched, each)))
      watched->is_shallow = true;
  }
}

static bool is_beyond_watching(const Watched *watched) {
  return watched->is_hidden || (watched->is_shallow && watched->has_shared_twins);
}

static bool counts(const Watched *watched, const Site *site) {
  const Sites all = all_behind(watched, site);
  FOR_EACH (each, &all) {
    const char *type = type_at(watched, each);
    bool has_own =
        type_is_allocatable(fir_type_inside(type)) || !fir_type_is(fir_type_behind(type), "array");
    if (!watched->is_shallow || (has_own && !each->is_nested)) return true;
  }
  return false;
}

static MlirValue probe(const Watched *watched, const Site *site) {
  MlirValue object = site->object;
  if (mlirValueIsNull(object))
    object = build("fir.address_of", type_at(watched, site), NO_OPERANDS,
                   string_format("symbol = @\"%s\"", fir_attribute(watched->global, "sym_name")));
  return watched->is_shallow || site->place == BY_NAME ? probe_own_allocations(object)
                                                       : probe_all_allocations(object);
}

static void watch_statement(const Watched *watched, const Site *site, MlirValue watch) {
  const FirPlace place = fir_place(site->statement);
  build_before(site->statement);
  MlirValue file = build_string(place.file), line = build_constant(place.line, "i32"),
            before = probe(watched, site);
  if (site->kind == SITE_RELEASES || site->kind == SITE_ASSIGNS) {
    MlirValue releases = site->kind == SITE_RELEASES
                             ? build_constant(1, "i1")
                             : probe_release_by(site->statement, site->object);
    build_call(
        "__ferry_fortran_watch_release", NULL,
        OPERANDS(watch, build_select(releases, before, build_constant(0, "i64")), file, line));
  }
  if (fir_is(site->statement, "fir.freemem")) return; // a store follows
  build_before(mlirOperationGetNextInBlock(site->statement));
  build_call("__ferry_fortran_watch_change", NULL,
             OPERANDS(watch, before, probe(watched, site), file, line));
}

static void watch_sites(Watched *watched, const Sites *sites, MlirValue watch);

static MlirOperation watching_copy(Watched *watched, const Site *call) {
  static unsigned count;
  if (find_visit(&watched->copies, call)) return find_visit(&watched->copies, call)->copy;
  Visit visit = visit_for(call);
  visit.copy = build_private_copy(
      visit.procedure,
      string_format("%s.watching%u", fir_attribute(visit.procedure, "sym_name"), count++));
  fir_require(VECTOR_PUSH(&watched->copies, visit));
  const Sites sites = sites_behind(call, visit.copy, watched->global);
  watch_sites(watched, &sites, fir_add_parameter(visit.copy, fir_type(POINTER)));
  return visit.copy;
}

static void watch_call(Watched *watched, const Site *site, MlirValue watch) {
  MlirOperation call = site->statement, copy = watching_copy(watched, site);
  fir_add_operand(call, watch);
  fir_set_attribute(call, "callee", string_format("@\"%s\"", fir_attribute(copy, "sym_name")));
}

// A procedure may not change by name what it is also passed.
static bool would_count_twice(const Sites *sites, const Site *site) {
  if (site->kind != SITE_CALLS_UNSEEN || site->place != BY_NAME) return false;
  FOR_EACH (other, sites) {
    if (other != site && mlirOperationEqual(other->statement, site->statement)) return true;
  }
  return false;
}

static void watch_sites(Watched *watched, const Sites *sites, MlirValue watch) {
  FOR_EACH (site, sites) {
    if (!counts(watched, site) || would_count_twice(sites, site)) continue;
    if (site->kind == SITE_CALLS)
      watch_call(watched, site, watch);
    else if (site->kind == SITE_CALLS_TWIN && !watched->is_shallow)
      twin_pass(site->statement, site->place, watch);
    else
      watch_statement(watched, site, watch);
  }
}

// Whether nothing between them can run `construct` again.
static bool runs_once_in(MlirOperation construct, MlirOperation target) {
  for (; !mlirOperationEqual(construct, target);
       construct = mlirOperationGetParentOperation(construct)) {
    MlirBlock block = mlirOperationGetBlock(construct);
    if (fir_is(construct, "fir.do_loop") || fir_is(construct, "fir.iterate_while") ||
        !mlirBlockEqual(block, mlirRegionGetFirstBlock(mlirBlockGetParentRegion(block))))
      return false;
  }
  return true;
}

static bool holds_all(MlirOperation construct, const Sites *sites) {
  FOR_EACH (site, sites) {
    if (!fir_is_inside(site->statement, construct)) return false;
  }
  return true;
}

// Teams cannot wait for each other, so each has its own balance. So has each iteration of a
// combined loop, which must have no statements round it, unless a task may outlast it.
static MlirOperation scope_of(MlirOperation target, const Sites *sites) {
  const Operations loops = fir_find(target, "omp.loop_nest"), teams = fir_find(target, "omp.teams");
  FOR_EACH (loop, &loops) {
    if (holds_all(*loop, sites) && runs_once_in(*loop, target) &&
        !fir_find(*loop, "omp.task").count)
      return *loop;
  }
  return teams.count && holds_all(teams.items[0], sites) ? teams.items[0] : target;
}

static MlirValue add_watch(MlirOperation scope, const char *name) {
  build_before(mlirBlockGetFirstOperation(fir_body(scope)));
  MlirValue watch = build_convert(
      build_variable(string_format("!fir.array<%zuxi64>", sizeof(FortranWatch) / sizeof(int64_t))),
      POINTER);
  build_call("__ferry_fortran_watch_start", NULL, OPERANDS(watch, build_string(name)));
  const Operations ends =
      fir_find(scope, fir_is(scope, "omp.loop_nest") ? "omp.yield" : "omp.terminator");
  FOR_EACH (end, &ends) {
    if (!mlirOperationEqual(mlirOperationGetParentOperation(*end), scope)) continue;
    build_before(*end);
    build_call("__ferry_fortran_watch_end", NULL, OPERANDS(watch));
  }
  return watch;
}

static void watch_variable(MlirOperation target, MlirOperation global, const char *symbol,
                           const Sites *all) {
  Watched watched = {global};
  Sites sites = {0};
  FOR_EACH (site, all) judge(&watched, site);
  FOR_EACH (site, all) {
    if (counts(&watched, site)) fir_require(VECTOR_PUSH(&sites, *site));
  }
  if (!sites.count || is_beyond_watching(&watched)) return;
  const char *mark = strrchr(symbol, 'E'); // the program's own name follows
  watch_sites(&watched, &sites, add_watch(scope_of(target, &sites), mark ? mark + 1 : symbol));
}

// The kernel has it as an argument too, if it names it.
static Sites sites_in_kernel(MlirOperation target, MlirOperation global) {
  MlirOperation module = fir_enclosing(target, "builtin.module");
  Sites sites = sites_of_global(target, global);
  for (size_t place = 0; place < fir_group(target, TARGET_MAPS).count; place++) {
    const Entry entry = entry_at(target, place);
    if (!mlirOperationEqual(fir_global_of(module, item_variable(entry.item)), global)) continue;
    const Sites named = sites_of_argument(entry.argument, false);
    FOR_EACH (site, &named) fir_require(VECTOR_PUSH(&sites, *site));
  }
  return sites;
}

// The globals that the kernel or its callees use. A procedure's saved variables are the device's
// own.
static Operations globals_of(MlirOperation module, MlirOperation target) {
  const Operations functions = fir_find(module, "func.func"), all = fir_find(module, "fir.global");
  Operations reached = {0}, globals = {0};
  fir_require(VECTOR_PUSH(&reached, target));
  callees_add(&reached, &functions);
  FOR_EACH (code, &reached) {
    const Operations declarations = fir_find(*code, "hlfir.declare");
    FOR_EACH (each, &declarations) {
      const char *symbol = fir_attribute(*each, "uniq_name");
      if (!type_mentions_allocatables(fir_type_of(mlirOperationGetResult(*each, 0))) ||
          strchr(symbol, 'F') || !fir_is_used(mlirOperationGetResult(*each, 0)))
        continue;
      MlirOperation global = fir_named(&all, symbol);
      if (!mlirOperationIsNull(global) && fir_attribute_has(global, "omp.declare_target", "any") &&
          !operations_contain(&globals, global))
        fir_require(VECTOR_PUSH(&globals, global));
    }
  }
  return globals;
}

static const char *symbol_of(MlirValue argument) {
  EACH_USE (use, argument) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (fir_is(user, "hlfir.declare")) return fir_attribute(user, "uniq_name");
    if (fir_is(user, "fir.load") || fir_is(user, "fir.convert"))
      return symbol_of(mlirOperationGetResult(user, 0));
  }
  return "a mapped variable";
}

// Another file's module may have made the variable `declare target`, for its procedures to use. A
// descriptor that the kernel only reads must stay so, for descriptor_values.c.
static void add_calls(MlirOperation target, MlirValue variable, Sites *sites) {
  bool is_changed = false;
  FOR_EACH (site, sites) is_changed |= !site->is_nested;
  const Sites calls = is_changed ? sites_of_calls(target) : (Sites){0};
  FOR_EACH (call, &calls) {
    const Site unseen = {SITE_CALLS_UNSEEN, call->statement, variable, .place = BY_NAME,
                         .is_shared = call->is_shared};
    fir_require(VECTOR_PUSH(sites, unseen));
  }
}

static void watch_kernel(MlirOperation module, MlirOperation target) {
  const Operations globals = globals_of(module, target);
  FOR_EACH (global, &globals) {
    const Sites sites = sites_in_kernel(target, *global);
    watch_variable(target, *global, fir_attribute(*global, "sym_name"), &sites);
  }
  for (size_t place = 0; place < fir_group(target, TARGET_MAPS).count; place++) {
    const Entry entry = entry_at(target, place);
    MlirOperation global = fir_global_of(module, item_variable(entry.item));
    if (operations_contain(&globals, global)) continue;
    Sites sites = sites_of_argument(entry.argument, false);
    if (!mlirOperationIsNull(global) && !fir_is_defined_here(global))
      add_calls(target, entry.argument, &sites);
    watch_variable(target, (MlirOperation){0}, symbol_of(entry.argument), &sites);
  }
}

static bool changes_argument(MlirOperation function) {
  for (intptr_t place = 0; place < mlirBlockGetNumArguments(fir_body(function)); place++) {
    const Sites sites = sites_of_argument(mlirBlockGetArgument(fir_body(function), place), false);
    FOR_EACH (site, &sites) {
      if (counts(&(Watched){0}, site)) return true;
    }
  }
  return false;
}

// The kernel cannot know that the balance would be incomplete, so the twin tells the watch.
static void watch_argument(MlirOperation twin, MlirValue argument, MlirValue watch) {
  const Sites sites = sites_of_argument(argument, false);
  Watched watched = {0};
  FOR_EACH (site, &sites) {
    Site shared = *site;
    shared.is_shared = true; // for all that this file knows of its callers
    judge(&watched, &shared);
  }
  build_before(mlirBlockGetFirstOperation(fir_body(twin)));
  if (watched.is_hidden || watched.is_shallow)
    build_call("__ferry_fortran_watch_give_up", NULL, OPERANDS(watch));
  else
    watch_sites(&watched, &sites, watch);
}

static void add_twin(MlirOperation function) {
  MlirOperation twin = twin_define(function);
  intptr_t count = mlirBlockGetNumArguments(fir_body(function));
  for (intptr_t place = 0; place < count; place++)
    watch_argument(twin, mlirBlockGetArgument(fir_body(twin), place),
                   mlirBlockGetArgument(fir_body(twin), count + place));
}

void repair_mapped_allocations(MlirOperation module) {
  const Operations functions = fir_find(module, "func.func");
  FOR_EACH (function, &functions) {
    if (twin_is_possible(*function) && changes_argument(*function)) add_twin(*function);
  }
  const Operations targets = fir_find(module, "omp.target");
  FOR_EACH (target, &targets) watch_kernel(module, *target);
}
