// What C++ needs on a device, and reductions of types that are not one number.
// RUN: %cxx -O3 %s -o %t && %run %t
// RUN: %cxx -O0 %s -o %t.0 && %run %t.0
#include "check.h"

#include <complex>
#include <new>

#pragma omp declare target
struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};

struct Square : Shape {
  int side, *destroyed;
  Square(int length, int *count) : side(length), destroyed(count) {}
  ~Square() override { *destroyed += 1; }
  int area() const override { return side * side; }
};

struct Strip : Square {
  using Square::Square;
  int area() const override { return side; }
};

struct alignas(256) Page {
  char bytes[10];
};

static int twice(int x) { return 2 * x; }
static int negated(int x) { return -x; }

struct Range {
  short low;
  double high;
  char padding[3];
};
#pragma omp end declare target

static void objects(int teams, int threads) {
  const int n = teams * threads;
  int wrong = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    reduction(+ : wrong)
  for (int i = 0; i < n; i++) {
    int destroyed = 0;
    Shape *shape = i % 2 ? new Square(i, &destroyed) : new Strip(i, &destroyed);
    wrong += shape->area() != (i % 2 ? i * i : i);
    delete shape;
    Page *volatile pages = new Page[2];
    wrong += destroyed != 1 || reinterpret_cast<unsigned long>(pages) % alignof(Page);
    delete[] pages;
    int (*volatile function)(int) = i % 3 ? twice : negated;
    wrong += function(i) != (i % 3 ? 2 * i : -i);
  }
  CHECK_EQUAL(wrong, 0);
}

#pragma omp declare reduction(span:Range : omp_out = {std::min(omp_in.low, omp_out.low),           \
                                                          std::max(omp_in.high, omp_out.high)})    \
    initializer(omp_priv = {999, -1})
#pragma omp declare reduction(+ : std::complex<double> : omp_out += omp_in)

static void reductions(int teams, int threads, int n) {
  Range range = {500, 0};
  std::complex<double> sum = 1;
  __extension__ float _Complex walk = 1;
  int cells[6] = {7, 7, 7, 7, 7, 7};
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    reduction(span : range) reduction(+ : sum, walk, cells[1 : 4])
  for (int i = 0; i < n; i++) {
    range = {std::min<short>(range.low, 3 + i % 50), std::max<double>(range.high, i)};
    sum += std::complex<double>(i, 1) * std::complex<double>(0, 1);
    walk += __builtin_complex(2.0F, -1.0F);
    cells[1 + i % 4]++;
  }
  CHECK(range.low == 3 && range.high == n - 1);
  CHECK(sum == std::complex<double>(1 - n, n * (n - 1.0) / 2));
  CHECK(__real__ walk == 1 + 2 * n && __imag__ walk == -n);
  CHECK(cells[0] == 7 && cells[1] == 8 + n / 4 && cells[4] == 7 + n / 4 && cells[5] == 7);
}

int main() {
  const int sizes[][2] = {{1, 1}, {1, 31}, {2, 33}, {3, 45}, {1, 1024}, {1500, 2}};
  for (const auto &size : sizes) {
    objects(size[0], size[1]);
    reductions(size[0], size[1], 3001);
  }
  return verdict();
}
