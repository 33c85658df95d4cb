#pragma once

#pragma omp begin declare target
extern int unit;

struct Shape {
  virtual int area() const = 0;
};

struct Named {
  virtual int code() const;
  int offset = 100;
};

// Its vtable is in shapes.cpp.
struct Strip : Shape, Named {
  int area() const override;
  int code() const override;
  int length = 5;
};
#pragma omp end declare target

// An object of a class that only shapes.cpp knows, and its size.
Shape *make_secret(int *size);
