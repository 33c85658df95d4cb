// A derived type's mapper is declared by the program, or else made by flang or by a repair.
#pragma once

#include "flang/items.h"

bool mapper_is_declared(MlirOperation mapper);
// Whether the program has declared it as its type's default, in a scope that has the item.
bool mapper_is_default_at(MlirOperation mapper, MlirOperation item);
// Whether `type` is the mapper's own, or has that among its components at any depth.
bool mapper_serves_part_of(MlirOperation mapper, const char *type);
void mapper_give(MlirOperation mapper, MlirOperation item);
