// The list items of OpenMP's constructs, as FIR has them. An item is an omp.map.info. A variable
// with a descriptor has two: one for the descriptor, and one for the data.
#pragma once

#include "flang/fir.h"

// The groups of operands of omp.map.info and omp.map.bounds.
enum { ITEM_VARIABLE, ITEM_POINTER, ITEM_MEMBERS, ITEM_BOUNDS };
enum { BOUNDS_LOWER, BOUNDS_UPPER, BOUNDS_START = 4 };

// An attribute of an item that stands for its whole array, whatever its bounds say.
#define WHOLE_MARK "ferry.whole"

typedef struct {
  MlirOperation construct, item;
} MappedItem;

typedef VECTOR(MappedItem) MappedItems;

// Which of its groups has a construct's map, to and from clauses. False for any other operation.
bool items_find_group(MlirOperation construct, unsigned *group);
// Those of the constructs' map, to and from clauses.
MappedItems items_mapped_in(MlirOperation module);
// The same, and the polymorphic components that mappers name. Their construct is the mapper.
MappedItems items_with_components(MlirOperation module);

MlirValue item_variable(MlirOperation item);
// The type of its elements. For a descriptor's own item that is the descriptor's.
const char *item_element(MlirOperation item);
// Whether the item is the data that a descriptor points at.
bool item_is_described(MlirOperation item);
// The item of such data's descriptor, or else `item` itself.
MlirOperation item_descriptor(MlirOperation item);
// The descriptor that the program has for the item's variable, or its address. Null if there is
// none.
MlirValue item_own_descriptor(MlirOperation item);
// Whether it is the data of an assumed-rank array, to which flang gives no bounds.
bool item_has_any_rank(MlirOperation item);
// Whether it is the data of a CLASS variable.
bool item_is_polymorphic(MlirOperation item);
bool item_is_polymorphic_scalar(MlirOperation item);
// Whether its clause gives subscripts.
bool item_is_section(MlirOperation item);
// `word` is a map type or a modifier, such as "from".
bool item_has(MlirOperation item, const char *word);
void item_set_map_type(MlirOperation item, const char *words);
void item_add_word(MlirOperation item, const char *word);
void item_remove_word(MlirOperation item, const char *word);

// The one of `mappers` that the item has; null if none.
MlirOperation item_mapper(MlirOperation item, const Operations *mappers);
void item_remove_mapper(MlirOperation item);

// Builds an item for the byte at `address`, which is a POINTER. `words` are joined by '|'.
MlirValue item_build(MlirValue address, const char *words);
// Builds an implicit `tofrom` item for what is at `address`, with no bounds.
MlirOperation item_build_implicit(MlirValue address);
// Builds the address of one of the components of the item's variable, whose type is `type`.
MlirValue item_build_component(MlirOperation item, size_t index, const char *type);
// `member` is the item of that component.
void item_add_member(MlirOperation item, size_t index, MlirOperation member);
// Builds an item that hands a kernel the number at `address` by value.
MlirValue item_build_value(MlirValue address);
// Builds bounds that make the item a range of bytes. Both values are indices.
void item_set_bytes(MlirOperation item, MlirValue offset, MlirValue size);
// Builds new bounds for the item, which leave it no elements unless `condition` holds.
void item_empty_unless(MlirOperation item, MlirValue condition);

// Builds a variable with a copy of a descriptor, or of the one at an address. The copy of an absent
// one is empty.
MlirValue item_build_descriptor_copy(MlirValue descriptor);

// Builds a POINTER to a descriptor of the item's whole array. Null if it is neither an array nor
// described, or its shape cannot be found.
MlirValue item_build_descriptor(MlirOperation item);

// The values from which an item's storage is computed: see wire/fortran_section.h.
typedef struct {
  MlirValue descriptor, section;
} ItemSection;

// Builds those. Returns false where the function above gives null.
bool item_build_section(MlirOperation item, ItemSection *section);
// Builds a load of one of FortranSection's leading fields, as an index.
MlirValue item_build_field(const ItemSection *section, size_t offset);
