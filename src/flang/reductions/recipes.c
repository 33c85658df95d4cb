#include "flang/reductions/recipes.h"

#include "flang/build.h"

#include <string.h>

enum { INIT_REGION = 1, COMBINER_REGION };
enum { ORIGINAL, OWN }; // the arguments of both

static const char skeleton[] = "!storage = %s\n"
                               "!section = %s\n"
                               "!address = !fir.ref<!fir.box<!section>>\n"
                               "omp.declare_reduction @%s : !address\n"
                               "attributes {byref_element_type = !section} alloc {\n"
                               "  %%own = fir.alloca !fir.box<!section>\n"
                               "  omp.yield(%%own : !address)\n"
                               "} init {\n"
                               "^entry(%%original: !address, %%own: !address):\n"
                               "  omp.yield(%%own : !address)\n"
                               "} combiner {\n"
                               "^entry(%%original: !address, %%own: !address):\n"
                               "  omp.yield(%%original : !address)\n"
                               "} cleanup {\n"
                               "^entry(%%own: !address):\n"
                               "  %%box = fir.load %%own : !address\n"
                               "  %%start = fir.box_addr %%box\n"
                               "      : (!fir.box<!section>) -> !fir.heap<!storage>\n"
                               "  fir.freemem %%start : !fir.heap<!storage>\n"
                               "  omp.yield\n"
                               "}";

static MlirBlock block_of(MlirOperation recipe, intptr_t region) {
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(recipe, region));
}

// flang's has loops only in its combiner, and one assignment, of the operator's identity.
bool recipe_is_for_array(MlirOperation whole) {
  return fir_find(whole, "fir.do_loop").count && fir_find(whole, "hlfir.assign").count == 1;
}

typedef struct {
  Operands extents;
  MlirValue shape; // with the lower bounds
} Shape;

static Shape build_shape(MlirValue descriptor, bool keeps_lower_bounds) {
  size_t rank;
  fir_type_element(fir_type_inside(fir_type_of(descriptor)), &rank);
  Operands extents = {0}, both = {0};
  for (size_t d = 0; d < rank; d++) {
    const BuiltDimension dimension = build_dimension(descriptor, d);
    fir_require(VECTOR_PUSH(&extents, dimension.extent));
    fir_require(
        VECTOR_PUSH(&both, keeps_lower_bounds ? dimension.lower : build_constant(1, "index")));
    fir_require(VECTOR_PUSH(&both, dimension.extent));
  }
  return (Shape){extents,
                 build("fir.shape_shift", string_format("!fir.shapeshift<%zu>", rank), both, "")};
}

// The extents that `storage` leaves open are the section's.
static MlirValue build_storage(const char *storage, const Operands *extents) {
  Operands open = {0};
  const char *extent = fir_type_inside(storage);
  FOR_EACH (each, extents) {
    if (*extent == '?') fir_require(VECTOR_PUSH(&open, *each));
    extent = strchr(extent, 'x') + 1;
  }
  return build(
      "fir.allocmem", string_format("!fir.heap<%s>", storage), open,
      string_format("in_type = %s, operandSegmentSizes = array<i32: 0, %zu>", storage, open.count));
}

static void write_init(MlirBlock init, MlirOperation whole, const char *storage) {
  build_before(mlirBlockGetTerminator(init));
  MlirValue original = build_load(mlirBlockGetArgument(init, ORIGINAL));
  const char *type = fir_type_of(original);
  const Shape shape = build_shape(original, true);
  MlirValue start = build_convert(build_storage(storage, &shape.extents),
                                  string_format("!fir.ref<%s>", fir_type_inside(type)));
  MlirValue own = build("fir.embox", type, OPERANDS(start, shape.shape),
                        "operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>");
  MlirOperation identity =
      fir_definition(mlirOperationGetOperand(*fir_find(whole, "hlfir.assign").items, 0));
  build("hlfir.assign", NULL,
        OPERANDS(mlirOperationGetResult(build_clone_with_operands(identity), 0), own), "");
  build_store(own, mlirBlockGetArgument(init, OWN));
}

// flang's outermost loop is for the last dimension, and its first address is the original's.
static void write_combiner(MlirBlock combiner, MlirOperation whole) {
  build_before(mlirBlockGetTerminator(combiner));
  const MlirValue sides[] = {build_load(mlirBlockGetArgument(combiner, ORIGINAL)),
                             build_load(mlirBlockGetArgument(combiner, OWN))};
  const Shape shape = build_shape(sides[OWN], false);
  MlirValue one = build_constant(1, "index");
  MlirOperation nest = build_clone(*fir_find(whole, "fir.do_loop").items, NO_OPERANDS);
  const Operations loops = fir_find(mlirBlockGetParentOperation(combiner), "fir.do_loop");
  size_t depth = loops.count;
  FOR_EACH (extent, &shape.extents)
    mlirOperationSetOperands(loops.items[--depth], 3, (MlirValue[]){one, *extent, one});
  const Operations addresses = fir_find(nest, "fir.array_coor");
  for (size_t side = ORIGINAL; side <= OWN; side++) {
    mlirOperationSetOperand(addresses.items[side], 0, sides[side]);
    mlirOperationSetOperand(addresses.items[side], 1, shape.shape);
  }
}

const char *recipe_add_for_section(MlirOperation whole, const char *section, const char *storage) {
  static unsigned count;
  const char *name =
      string_format("ferry.section.%u.of.%s", count++, fir_attribute(whole, "sym_name"));
  build_before(whole);
  MlirOperation recipe = build_define(name, string_format(skeleton, storage, section, name));
  write_init(block_of(recipe, INIT_REGION), whole, storage);
  write_combiner(block_of(recipe, COMBINER_REGION), whole);
  return name;
}
