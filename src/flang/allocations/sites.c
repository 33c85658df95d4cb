#include "flang/allocations/sites.h"

#include "base/text.h"
#include "flang/allocations/twins.h"
#include "flang/sharing.h"

#include <string.h>

static bool is_descriptor_of(const char *type, const char *kind) {
  return fir_type_is_descriptor(type) && fir_type_is(fir_type_inside(type), kind);
}

static bool is_address_of(MlirValue value, const char *kind) {
  const char *type = fir_type_of(value);
  return fir_type_is(type, "ref") && is_descriptor_of(fir_type_inside(type), kind);
}

bool type_is_allocatable(const char *type) { return is_descriptor_of(type, "heap"); }
bool type_mentions_allocatables(const char *type) { return strstr(type, "<!fir.heap<"); }

// Where a type recurs within its own text, it has no components.
bool type_holds_allocatables(const char *type) {
  size_t rank;
  const char *element = fir_type_element(fir_type_behind(type), &rank);
  if (!fir_type_is(element, "type")) return false;
  if (!strchr(element, '{')) return true;
  const Types components =
      type_mentions_allocatables(element) ? fir_type_components(element) : (Types){0};
  FOR_EACH (component, &components) {
    if (type_is_allocatable(*component) ||
        (!fir_type_is_descriptor(*component) && type_holds_allocatables(*component)))
      return true;
  }
  return false;
}

static bool may_change(MlirValue object) {
  return is_address_of(object, "heap") || type_holds_allocatables(fir_type_of(object));
}

MlirOperation site_callee(MlirOperation call) {
  MlirOperation callee = fir_callee(call);
  bool is_defined = !mlirOperationIsNull(callee) && !mlirBlockIsNull(fir_body(callee)) &&
                    !fir_find(callee, "omp.target").count && !twin_is_called_by(call);
  return is_defined ? callee : (MlirOperation){0};
}

static bool is_any(MlirOperation operation, const char *const *names) {
  while (*names && !fir_is(operation, *names)) names++;
  return *names;
}

#define IS_ANY(operation, ...) is_any(operation, (const char *const[]){__VA_ARGS__, NULL})

// An iteration is taken to have its element to itself.
static bool is_among_threads(const Site *site) {
  for (MlirOperation outer = site->statement; !IS_ANY(outer, "omp.target", "func.func");
       outer = mlirOperationGetParentOperation(outer)) {
    if (fir_is(outer, "omp.loop_nest") && site->is_element) return false;
    if (IS_ANY(outer, "omp.teams", "omp.parallel", "omp.task")) return true;
  }
  return false;
}

static void add(Sites *sites, Site site, SiteKind kind) {
  site.kind = kind;
  site.is_shared = is_among_threads(&site);
  fir_require(VECTOR_PUSH(sites, site));
}

static bool is_from_library(MlirOperation call) {
  const char *callee = fir_attribute(call, "callee");
  return text_starts_with(callee, "@_Fortran") || text_starts_with(callee, "@omp_") ||
         text_starts_with(callee, "@llvm.") || text_starts_with(callee, "@__ferry_");
}

static void add_library_call(Sites *sites, Site site) {
  const char *callee = fir_attribute(site.statement, "callee");
  if (strstr(callee, "MoveAlloc") && site.place <= 1) add(sites, site, SITE_RELEASES);
  if (strstr(callee, "PointerAssociate") && site.place == 1 && !is_address_of(site.object, "heap"))
    add(sites, site, SITE_HIDES);
  if (site.place != 0) return;
  if (strstr(callee, "Deallocate") || strstr(callee, "Destroy"))
    add(sites, site, SITE_RELEASES);
  else if (strstr(callee, "AllocatableAllocate") || strstr(callee, "Assign"))
    add(sites, site, SITE_SETS);
}

// A pure function changes no argument. The object of a binding is passed among the others too.
static bool is_input(MlirOperation call, int place) {
  const char *callee = fir_attribute(call, "callee");
  return (mlirOperationGetNumResults(call) && fir_attribute_has(call, "procedure_attrs", "pure")) ||
         (fir_is(call, "fir.dispatch") && place == 0) ||
         (*callee && sharing_is_input(callee + strlen("@"), (unsigned)place));
}

// As CLASS(*) or a parent's class, an object can get its allocatables back by SELECT TYPE.
static bool shows_allocatables(MlirValue value) {
  return type_mentions_allocatables(fir_type_of(value));
}

static void add_call(Sites *sites, Site site, MlirValue passed) {
  MlirOperation call = site.statement;
  if (is_from_library(call))
    add_library_call(sites, site);
  else if (!shows_allocatables(passed) && !is_input(call, site.place))
    add(sites, site, SITE_HIDES);
  else if (!mlirOperationIsNull(site_callee(call)))
    add(sites, site, SITE_CALLS);
  else if (!is_input(call, site.place))
    add(sites, site, twin_can_serve(call) ? SITE_CALLS_TWIN : SITE_CALLS_UNSEEN);
}

// DEALLOCATE of an intrinsic type is a load, a fir.box_addr and a fir.freemem.
static void add_releases(Sites *sites, Site site, MlirValue data) {
  EACH_USE (use, data) {
    site.statement = mlirOpOperandGetOwner(use);
    if (fir_is(site.statement, "fir.freemem")) add(sites, site, SITE_RELEASES);
    if (fir_is(site.statement, "fir.box_addr"))
      add_releases(sites, site, mlirOperationGetResult(site.statement, 0));
  }
}

// Whether it is a variable that only `setter` gives a target, which may be null.
static bool is_fixed_pointer(MlirValue pointer, MlirOperation setter) {
  if (!fir_is(fir_definition(pointer), "hlfir.declare")) return false;
  EACH_USE (use, pointer) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (!fir_is(user, "fir.load") && !mlirOperationEqual(user, setter)) return false;
  }
  return true;
}

static void follow(Sites *sites, Site site, MlirValue value);

static void follow_part(Sites *sites, Site site, intptr_t result, bool is_nested) {
  site.object = mlirOperationGetResult(site.statement, result);
  site.is_nested |= is_nested;
  site.is_element |= is_nested && fir_is(site.statement, "hlfir.designate");
  if (may_change(site.object)) follow(sites, site, site.object);
}

static void follow_load(Sites *sites, Site site) {
  MlirValue loaded = mlirOperationGetResult(site.statement, 0);
  if (!fir_type_is_descriptor(fir_type_of(loaded))) return;
  if (is_address_of(site.object, "heap")) add_releases(sites, site, loaded);
  if (!is_address_of(site.object, "ptr") || is_fixed_pointer(site.object, (MlirOperation){0}))
    follow_part(sites, site, 0, true);
}

// Each side of a defined assignment is yielded by a region, and becomes an argument of a third.
static void follow_yield(Sites *sites, Site site) {
  enum { RIGHT, LEFT, DEFINITION };
  MlirOperation assignment = mlirOperationGetParentOperation(site.statement);
  if (!fir_is(assignment, "hlfir.region_assign") ||
      !mlirBlockEqual(mlirOperationGetBlock(site.statement),
                      mlirRegionGetFirstBlock(mlirOperationGetRegion(assignment, LEFT))))
    return;
  MlirBlock definition = mlirRegionGetFirstBlock(mlirOperationGetRegion(assignment, DEFINITION));
  if (mlirBlockIsNull(definition)) {
    add(sites, site, SITE_HIDES);
    return;
  }
  site.is_nested |= fir_type_is(fir_type_behind(fir_type_of(site.object)), "array");
  site.object = mlirBlockGetArgument(definition, LEFT);
  follow(sites, site, site.object);
}

// A procedure hands its variables to its internal procedures in a tuple.
static bool is_for_internal_procedures(MlirValue address) {
  MlirOperation part = fir_definition(address);
  return fir_is(part, "fir.coordinate_of") &&
         text_starts_with(fir_type_of(mlirOperationGetOperand(part, 0)), "!fir.ref<tuple<");
}

// Whether other procedures may use that declared variable: it is an argument, or is static.
static bool is_seen_outside(MlirValue variable) {
  MlirValue storage = mlirOperationGetOperand(fir_definition(variable), 0);
  if (!mlirValueIsABlockArgument(storage)) return !fir_is(fir_definition(storage), "fir.alloca");
  return fir_is(mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(storage)), "func.func");
}

// A local pointer that nothing else sets is one more name for the object.
static void follow_stored(Sites *sites, Site site) {
  MlirValue pointer = mlirOperationGetOperand(site.statement, 1);
  bool is_c_address = strcmp(fir_type_of(pointer), "!fir.ref<i64>") == 0;
  if (!is_address_of(pointer, "ptr") && !is_for_internal_procedures(pointer) && !is_c_address)
    return;
  if (!shows_allocatables(pointer) || !is_fixed_pointer(pointer, site.statement) ||
      is_seen_outside(pointer)) {
    add(sites, site, SITE_HIDES);
    return;
  }
  EACH_USE (use, pointer) {
    site.statement = mlirOpOperandGetOwner(use);
    if (fir_is(site.statement, "fir.load")) follow_part(sites, site, 0, false);
  }
}

static bool selects_element(MlirOperation designator) {
  enum { SUBSCRIPTS = 2 };
  return fir_group(designator, SUBSCRIPTS).count ||
         fir_type_is(fir_type_behind(fir_type_of(mlirOperationGetOperand(designator, 0))), "array");
}

// `value` is the site's object, perhaps as another type.
static void follow(Sites *sites, Site site, MlirValue value) {
  EACH_USE (use, value) {
    MlirOperation user = site.statement = mlirOpOperandGetOwner(use);
    site.place = (int)mlirOpOperandGetOperandNumber(use);
    if (IS_ANY(user, "fir.convert", "fir.embox", "fir.rebox", "fir.volatile_cast"))
      follow(sites, site, mlirOperationGetResult(user, 0));
    else if (IS_ANY(user, "hlfir.declare", "fir.box_addr", "hlfir.copy_in") && site.place == 0)
      for (intptr_t i = 0; i < mlirOperationGetNumResults(user); i++)
        follow_part(sites, site, i, false);
    else if (fir_is(user, "hlfir.designate"))
      follow_part(sites, site, 0, selects_element(user));
    else if (fir_is(user, "fir.load"))
      follow_load(sites, site);
    else if (IS_ANY(user, "fir.call", "fir.dispatch"))
      add_call(sites, site, value);
    else if (IS_ANY(user, "hlfir.assign", "fir.store") && site.place == 1)
      add(sites, site, fir_is(user, "fir.store") ? SITE_SETS : SITE_ASSIGNS);
    else if (fir_is(user, "fir.store"))
      follow_stored(sites, site);
    else if (fir_is(user, "hlfir.yield"))
      follow_yield(sites, site);
    else if (IS_ANY(user, "arith.select", "fir.result", "func.return"))
      add(sites, site, SITE_HIDES);
  }
}

// What a pointer is given, or leads to when it is passed, may be the kernel's own.
static Sites without_pointers(const Sites *all) {
  Sites sites = {0};
  FOR_EACH (site, all) {
    if (mlirValueIsNull(site->object) ||
        (may_change(site->object) && !is_address_of(site->object, "ptr")))
      add(&sites, *site, site->kind);
  }
  return sites;
}

Sites sites_of_argument(MlirValue variable, bool is_nested) {
  Sites sites = {0};
  if (!shows_allocatables(variable)) return sites;
  follow(&sites, (Site){.object = variable, .is_nested = is_nested}, variable);
  return without_pointers(&sites);
}

Sites sites_of_calls(MlirOperation code) {
  const Operations all = fir_find(code, NULL);
  Sites sites = {0};
  FOR_EACH (call, &all) {
    if (!IS_ANY(*call, "fir.call", "fir.dispatch") || is_from_library(*call) ||
        fir_attribute_has(*call, "procedure_attrs", "pure"))
      continue;
    add(&sites, (Site){.statement = *call, .place = BY_NAME},
        mlirOperationIsNull(site_callee(*call)) ? SITE_CALLS_UNSEEN : SITE_CALLS);
  }
  return sites;
}

Sites sites_of_global(MlirOperation code, MlirOperation global) {
  const char *symbol = string_format("@%s", fir_attribute(global, "sym_name"));
  const Operations addresses = fir_find(code, "fir.address_of");
  Sites sites = sites_of_calls(code);
  FOR_EACH (address, &addresses) {
    if (strcmp(fir_attribute(*address, "symbol"), symbol) == 0)
      follow_part(&sites, (Site){.statement = *address}, 0, false);
  }
  return without_pointers(&sites);
}

Sites sites_behind(const Site *call, MlirOperation callee, MlirOperation global) {
  Sites sites =
      call->place == BY_NAME
          ? sites_of_global(callee, global)
          : sites_of_argument(mlirBlockGetArgument(fir_body(callee), call->place), call->is_nested);
  FOR_EACH (site, &sites) site->is_shared |= call->is_shared;
  return sites;
}
