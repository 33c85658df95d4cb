// Finds the variables that the iterations of a DO CONCURRENT may each use as work space. Fortran
// lets an iteration read only what it has set itself, or what no other iteration sets. So threads
// can share an array unless an iteration sets an element that it has not read, goes on to read the
// array, and another iteration may set that element too.
//
// Each thread gets a copy of such a variable if it is small: see concurrent_locals.c. Otherwise one
// thread runs all the iterations, with a warning. Where it turns on whether two pointers overlap,
// the program finds that out: see overlaps.h.
//
//   fir.do_concurrent.loop (%i) = (1) to (%n) { work(mod(%i, 2)) = ...; ... = work(mod(%i, 2)) }
// becomes
//   fir.do_concurrent.loop (%once) = (1) to (1) { fir.do_loop %i = 1 to %n { ... } }
#include "flang/concurrent/analysis/callees.h"
#include "flang/concurrent/analysis/subscripts.h"
#include "flang/concurrent/concurrent_locals.h"
#include "flang/concurrent/loops.h"
#include "flang/concurrent/overlaps.h"
#include "flang/sharing.h"
#include "wire/fortran_section.h"

#include <string.h>

typedef struct {
  MlirOperation loop;
  LoopValues values;
  Accesses accesses;     // to the variables from outside the loop
  Accesses fresh_writes; // those of them that may set an element that the iteration has not read
  Overlaps overlaps;     // the iterations can run at once unless one of these is real
} Analysis;

static bool may_be_pointed_at(const Access *access) {
  return access->follows_pointer ||
         fir_attribute_has(accesses_storage(access), "fortran_attrs", "target");
}

static bool is_plain_scalar(const Access *access) {
  return fir_type_is_scalar(fir_type_inside(fir_type_of(access->array)));
}

// A scalar variable is no element or component of anything.
static bool may_lead_to(const Access *pointer, const Access *target) {
  return pointer->follows_pointer && may_be_pointed_at(target) &&
         (target->follows_pointer || !is_plain_scalar(target) ||
          fir_type_is_scalar(fir_type_behind(fir_type_of(pointer->array))));
}

static bool may_be_alias(const Access *first, const Access *second) {
  if (accesses_may_share_part(first, second) || strcmp(first->element, second->element) != 0)
    return false;
  if (!mlirOperationEqual(first->variable, second->variable) &&
      mlirOperationEqual(accesses_storage(first), accesses_storage(second)))
    return true;
  return may_lead_to(first, second) || may_lead_to(second, first);
}

// Any construct but IF may repeat its statements.
static bool may_follow(MlirOperation later, MlirOperation earlier, MlirOperation loop) {
  for (MlirOperation around = mlirOperationGetParentOperation(earlier);
       !mlirOperationEqual(around, loop); around = mlirOperationGetParentOperation(around))
    if (!fir_is(around, "fir.if") && fir_is_inside(later, around)) return true;
  return fir_comes_before(earlier, later);
}

static bool are_equal(const Analysis *analysis, MlirValue first, MlirValue second) {
  if (mlirValueIsNull(first) || mlirValueIsNull(second)) return first.ptr == second.ptr;
  return values_are_equal(&analysis->values, first, second);
}

static bool have_one_path(const Analysis *analysis, const Access *first, const Access *second) {
  if (!accesses_may_share_part(first, second) || !first->is_exact || !second->is_exact ||
      first->path.count != second->path.count)
    return false;
  for (size_t i = 0; i < first->path.count; i++) {
    const Selector *one = &first->path.items[i], *other = &second->path.items[i];
    if ((!one->component && mlirValueIsNull(one->first)) ||
        !are_equal(analysis, one->first, other->first) ||
        !are_equal(analysis, one->last, other->last) ||
        !are_equal(analysis, one->stride, other->stride))
      return false;
  }
  return true;
}

static bool is_sure_to_precede(const Access *read, const Access *write) {
  return fir_is(read->user, "fir.load") && fir_comes_before(read->user, write->user) &&
         mlirBlockEqual(mlirOperationGetBlock(read->user), mlirOperationGetBlock(write->user));
}

// Unlike `a(k) = a(k) + 1`.
static bool sets_afresh(const Analysis *analysis, const Access *write) {
  if (!write->writes) return false;
  FOR_EACH (read, &analysis->accesses) {
    if (accesses_may_share_part(read, write) && is_sure_to_precede(read, write) &&
        have_one_path(analysis, read, write))
      return false;
  }
  return true;
}

static bool may_be_set_by_another_iteration(Analysis *analysis, const Access *write) {
  FOR_EACH (other, &analysis->fresh_writes) {
    if (accesses_may_share_part(write, other) &&
        !subscripts_keep_apart(&analysis->values, &write->path, &other->path))
      return true;
  }
  return false;
}

// Subscripts say nothing of what is set under another name, which may be shifted. Returns false if
// the program cannot find out whether there is such a name.
static bool add_overlaps(Analysis *analysis, const Access *write) {
  FOR_EACH (other, &analysis->fresh_writes) {
    if (may_be_alias(write, other) &&
        !overlaps_add(&analysis->overlaps, (Overlap){write, other}, analysis->loop))
      return false;
  }
  return true;
}

// Another name would not lead to a thread's copy.
static bool has_alias(const Analysis *analysis, const Access *access) {
  FOR_EACH (other, &analysis->accesses) {
    if (may_be_alias(access, other)) return true;
  }
  return false;
}

// A procedure that a kernel calls sees a module's variable only if that is `declare target`, which
// another file's module does not tell.
static bool may_be_read_by_callee(const Analysis *analysis, const Access *write) {
  MlirOperation global = fir_global_of(fir_enclosing(analysis->loop, "builtin.module"),
                                       mlirOperationGetResult(accesses_storage(write), 0));
  if (mlirOperationIsNull(global) ||
      (fir_is_defined_here(global) && !*fir_attribute(global, "omp.declare_target")))
    return false;
  const Operations calls = fir_find(analysis->loop, "fir.call");
  FOR_EACH (call, &calls) {
    if (*fir_attribute(*call, "procedure_attrs") && may_follow(*call, write->user, analysis->loop))
      return true;
  }
  return false;
}

typedef enum { NOT_READ_BACK, BY_ITS_NAME, BY_ANOTHER_NAME } ReadBack;

static ReadBack read_back_of(const Analysis *analysis, const Access *write) {
  if (may_be_read_by_callee(analysis, write)) return BY_ANOTHER_NAME;
  ReadBack how = write->reads ? BY_ITS_NAME : NOT_READ_BACK;
  FOR_EACH (read, &analysis->accesses) {
    bool is_alias = read->reads && may_be_alias(read, write);
    if (!(is_alias || (read->reads && !how && accesses_may_share_part(read, write))) ||
        !may_follow(read->user, write->user, analysis->loop))
      continue;
    if (is_alias) return BY_ANOTHER_NAME;
    how = BY_ITS_NAME;
  }
  return how;
}

// Returns false if the iterations cannot run at once.
static bool keep_iterations_apart(Analysis *analysis, const Access *write) {
  const char *address = fir_type_of(mlirOperationGetOperand(write->variable, 0));
  bool is_small = concurrent_can_copy(address) && !has_alias(analysis, write);
  // A scalar goes to the kernel by value, so even one that is not read needs a way back.
  if (!is_small || strstr(address, "!fir.array<")) {
    if (sharing_has_shared_locality(fir_place(analysis->loop).line,
                                    variable_name(write->variable)) ||
        !sets_afresh(analysis, write))
      return true;
    const ReadBack read_back = read_back_of(analysis, write);
    if (!read_back) return true;
    if (!may_be_set_by_another_iteration(analysis, write)) return add_overlaps(analysis, write);
    if (!is_small || read_back == BY_ANOTHER_NAME) return false;
  }
  concurrent_plan_copy(analysis->loop, write->variable);
  return true;
}

// Every iteration sets all of such a variable, so `shared` would be a race.
static bool is_temporary(const Access *write) {
  const char *type = fir_type_of(mlirOperationGetOperand(write->variable, 0));
  return !write->path.count && (!strstr(type, "!fir.array<") || accesses_set_descriptor(write));
}

static const char *explain(const Access *write) {
  const char *name = variable_name(write->variable);
  if (is_temporary(write))
    return string_format("its iterations set and then read '%s', which Ferry cannot copy for each "
                         "thread. Declare it in a BLOCK within the loop",
                         name);
  return string_format("its iterations may set and then read the same elements of '%s'. If they do "
                       "not, add `shared(%s)`. If it is work space, declare it in a BLOCK within "
                       "the loop",
                       name, name);
}

static void share_aliased_scalars(const Analysis *analysis) {
  FOR_EACH (access, &analysis->accesses) {
    if (!is_plain_scalar(access)) continue;
    FOR_EACH (other, &analysis->accesses) {
      if ((access->writes || other->writes) && may_be_alias(access, other))
        concurrent_plan_sharing(analysis->loop, access->variable);
    }
  }
}

// The loop's indices are declared in the fir.do_concurrent round it.
static void repair_loop(MlirOperation loop) {
  Analysis analysis = {loop, values_start(loop)};
  FOR_EACH (access, &analysis.values.accesses) {
    if (!fir_is_inside(access->variable, mlirOperationGetParentOperation(loop)))
      fir_require(VECTOR_PUSH(&analysis.accesses, *access));
  }
  FOR_EACH (access, &analysis.accesses) {
    if (sets_afresh(&analysis, access)) fir_require(VECTOR_PUSH(&analysis.fresh_writes, *access));
  }
  share_aliased_scalars(&analysis);
  const Access *obstacle = NULL;
  FOR_EACH (access, &analysis.accesses) {
    if (!access->writes || keep_iterations_apart(&analysis, access)) continue;
    if (!obstacle || !is_temporary(obstacle)) obstacle = access;
  }
  if (!obstacle) {
    overlaps_guard(&analysis.overlaps, loop);
    return;
  }
  concurrent_warn(
      loop, string_format("one thread runs this DO CONCURRENT, because %s", explain(obstacle)));
  concurrent_give_to_one_thread(loop);
}

void repair_work_arrays(MlirOperation module) {
  if (!getenv(FORTRAN_CONCURRENT_VARIABLE)) return;
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  FOR_EACH (loop, &loops) {
    if (mlirOperationIsNull(fir_enclosing(*loop, "fir.do_concurrent.loop"))) repair_loop(*loop);
  }
}
