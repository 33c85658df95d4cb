// Virtual calls on objects that the host made. The device's version runs, and so sees the device's
// unit.
// RUN: %cxx -O2 -Wno-openmp-mapping %s %S/Inputs/shapes.cpp -o %t && %run %t
// RUN: %if !sim64 %{ %cxx -O0 -Wno-openmp-mapping %s %S/Inputs/shapes.cpp -o %t && %run %t %}
#include "Inputs/shapes.h"
#include "check.h"

#pragma clang diagnostic ignored "-Wopenmp-mapping"

#pragma omp begin declare target
struct Square final : Shape {
  int area() const override;
  int side;
  Square() : side(2) {}
};
int Square::area() const { return unit * side * side; }

struct Labelled : virtual Named {
  int code() const override;
};
int Labelled::code() const { return offset + unit; }

namespace {
struct Local : Shape {
  int area() const override { return unit + 1; }
};
} // namespace

Square resident;
#pragma omp end declare target

// The optimizer must not see the dynamic type.
template <class T> static T *hidden(T *pointer) {
  T *volatile copy = pointer;
  return copy;
}

static int area_on_device(const Shape *shape) {
  int area = 0;
#pragma omp target map(from : area)
  area = shape->area();
  return area;
}

static void array_is_copied_back() {
  Square squares[4], *all = hidden(squares);
  int areas[4];
#pragma omp target parallel for map(all[0 : 4]) map(from : areas)
  for (int i = 0; i < 4; i++) {
    all[i].side = i;
    areas[i] = static_cast<Shape *volatile &&>(&all[i])->area();
  }
  for (int i = 0; i < 4; i++)
    CHECK(areas[i] == 3 * i * i && hidden<Shape>(&all[i])->area() == -i * i);
}

static void second_base_from_another_file() {
  Strip strip;
  Named *named = hidden<Named>(&strip);
  int codes[2];
#pragma omp target data map(to : strip)
  {
#pragma omp target map(from : codes)
    {
      int (Named::*volatile member)() const = &Named::code;
      codes[0] = named->code();
      codes[1] = (named->*member)();
    }
    CHECK_EQUAL(area_on_device(hidden<Shape>(&strip)), 15);
  }
  CHECK(codes[0] == 115 && codes[1] == 115);
}

static void class_is_unknown_here() {
  int size;
  Shape *shape = make_secret(&size);
  char *bytes = (char *)shape;
#pragma omp target data map(to : bytes[0 : size])
  CHECK_EQUAL(area_on_device(shape), 21);
}

static void virtual_base() {
  Labelled object, *labelled = hidden(&object);
  int code = 0;
#pragma omp target data map(to : object)
#pragma omp target map(from : code)
  code = labelled->offset + static_cast<Named *>(labelled)->code();
  CHECK_EQUAL(code, 203);
}

static void made_on_both_sides() {
  Local local;
  Shape *shape = hidden<Shape>(&local);
  int sum = 0;
#pragma omp target data map(to : local)
#pragma omp target map(from : sum)
  {
    Local own;
    Shape *volatile other = &own;
    sum = shape->area() + other->area();
  }
  CHECK_EQUAL(sum, 8);
}

static void variable_is_updated() {
#pragma omp target
  resident.side = 4;
#pragma omp target update from(resident)
  CHECK_EQUAL(hidden<Shape>(&resident)->area(), -16);
  resident.side = 5;
#pragma omp target update to(resident)
  CHECK_EQUAL(area_on_device(hidden<Shape>(&resident)), 75);
}

static void only_on_the_host() {
  struct Circle : Shape {
    int area() const override { return unit; }
  } circle;
  char *bytes = (char *)&circle;
#pragma omp target data map(to : bytes[0 : sizeof circle])
  area_on_device(hidden<Shape>(&circle));
}

int main(int argc, char **argv) {
  CHECK_ABORTS(only_on_the_host, "the device has no v|declare target");
  unit = -1;
  array_is_copied_back();
  second_base_from_another_file();
  class_is_unknown_here();
  virtual_base();
  made_on_both_sides();
  variable_is_updated();
  return verdict();
}
