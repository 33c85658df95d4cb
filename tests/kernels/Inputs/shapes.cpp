#include "shapes.h"

#pragma omp begin declare target
int unit = 3;

int Named::code() const { return offset; }
int Strip::area() const { return unit * length; }
int Strip::code() const { return offset + unit * length; }

struct Secret : Shape {
  int area() const override;
};
int Secret::area() const { return 7 * unit; }
#pragma omp end declare target

Shape *make_secret(int *size) {
  static Secret secret;
  *size = sizeof secret;
  return &secret;
}
