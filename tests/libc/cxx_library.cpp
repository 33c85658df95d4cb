// Everyday uses of the C++ library give the host's results, and its errors end the kernel with
// their own words.
// UNSUPPORTED: no-libm, nvidia && no-gpu
// RUN: %cxx -O%if nvidia %{2%} %else %{0%} -D_GLIBCXX_ASSERTIONS -std=c++17 -w %s -o %t && %run %t
#include "check.h"

// Some releases of libstdc++ call a function that they deprecate in stable_sort.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

#include <algorithm>
#include <array>
#include <complex>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace {

double sorts(int seed) {
  std::minstd_rand engine(seed + 1);
  std::vector<int> a(40);
  std::iota(a.begin(), a.end(), seed);
  for (int &item : a) item = static_cast<int>(engine() % 100);
  std::vector<int> b = a, c = a;
  std::sort(a.begin(), a.end());
  std::stable_sort(b.begin(), b.end(), std::greater<>());
  std::nth_element(c.begin(), c.begin() + 7, c.end());
  a.push_back(c.at(7));
  return std::inner_product(b.begin(), b.end(), a.begin() + 1, 0.0);
}

double draws(int seed) {
  std::minstd_rand engine(seed + 1);
  std::ranlux24_base narrow(seed + 1);
  double uniform = std::uniform_real_distribution<double>(1, 2)(engine);
  return uniform + std::normal_distribution<double>(5, 1)(engine) +
         std::generate_canonical<float, 24>(narrow);
}

double keeps_nodes(int seed) {
  std::minstd_rand engine(seed + 1);
  std::map<unsigned, int> tree;
  std::unordered_map<unsigned, int> table;
  for (int i = 0; i < 400; i++) {
    unsigned key = engine() % 64;
    if (!tree.erase(key)) tree[key] = i;
    table[key] += i;
  }
  std::list<int> list, other{1, 2};
  for (auto at = tree.rbegin(); at != tree.rend(); ++at)
    list.push_back(at->second + table[at->first]);
  list.swap(other);
  other.reverse();
  list.splice(list.begin(), other);
  list.pop_front();
  return std::accumulate(list.begin(), list.end(), 0.0, [](double a, int b) { return a / 2 + b; });
}

double spells(int seed) {
  std::string text = "a text that does not fit in the object, " + std::to_string(seed);
  text.insert(2, "long ").append(text.substr(7, 4));
  return static_cast<double>(std::hash<std::string>()(text) % 100000 + text.find("fit"));
}

struct Shape {
  virtual ~Shape() = default;
  virtual int corners() const = 0;
};

struct alignas(64) Square : Shape {
  int corners() const override {
    return 4 + static_cast<int>(reinterpret_cast<uintptr_t>(this) % 64);
  }
};

double wraps(int seed) {
  std::variant<int, double> either = 0.5 * seed;
  std::optional<int> maybe = seed;
  std::function<double(int)> add = [=](int n) { return std::get<double>(either) + n; };
  std::shared_ptr<Shape> shape(new Square), copy;
  copy = shape;
  shape.reset();
  std::unique_ptr<int[]> items(new (std::nothrow) int[3]{1, 2, 3});
  try {
    return add(maybe.value()) + copy->corners() + items[2];
  } catch (const std::exception &) {
    return -1;
  }
}

double computes(int seed) {
  std::complex<double> root = std::sqrt(std::complex<double>(-4.0 * seed, 0));
  std::complex<double> far = std::asinh(std::complex<double>(-1e9, seed));
  return std::sin(seed) + 1e16 * root.real() + root.imag() + far.real() +
         pow(2.0, -1060 - seed) * 0x1p1000 * 0x1p60;
}

enum { THREADS = 3, KINDS = 6 };

std::array<double, KINDS> results_of(int seed) {
  return {sorts(seed), draws(seed), keeps_nodes(seed), spells(seed), wraps(seed), computes(seed)};
}

struct Counted {
  explicit Counted(int *count) : number(__atomic_add_fetch(count, 1, __ATOMIC_RELAXED)) {}
  ~Counted() { printf("ferry: static local %d ends\n", number); }
  int number;
};

int static_number(int *count) {
  static Counted once(count);
  return once.number;
}

void static_local() {
  int count = 0, numbers[200];
#pragma omp target teams distribute parallel for map(count, numbers) num_teams(2)
  for (int i = 0; i < 200; i++) numbers[i] = static_number(&count);
  CHECK_EQUAL(count, 1);
  CHECK_EQUAL(std::count(numbers, numbers + 200, 1), 200);
}

enum Error { RANGE, THROWN, EMPTY, FULL, ASSERTED };

void make(Error error) {
  int result = 0;
#pragma omp target map(result)
  {
    std::array<int, 4> items{};
    if (error == RANGE) result = items.at(error + 12);
    if (error == THROWN) throw std::domain_error("the mass is negative");
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
    if (error == EMPTY) result = std::optional<int>().value();
    if (error == FULL) result = reinterpret_cast<uintptr_t>(new char[1L << 50]) % 1000;
    if (error == ASSERTED) result = items[error];
  }
}

void out_of_range() { make(RANGE); }
void thrown() { make(THROWN); }
void empty() { make(EMPTY); }
void full() { make(FULL); }
void asserted() { make(ASSERTED); }

} // namespace

int main(int argc, char **argv) {
  CHECK_WARNS(static_local, "static local 1 ends");
  CHECK_ABORTS(out_of_range, "it threw std::out_of_range|(which is 12) >= _Nm (which is 4)");
  CHECK_ABORTS(thrown, "it threw std::domain_error at|cxx_library.cpp:|the mass is negative");
  CHECK_ABORTS(empty, "it threw std::bad_optional_access");
  CHECK_ABORTS(full, "no room for operator new");
  CHECK_ABORTS(asserted, "an assertion of the C++ library failed|array:|__n < this->size()");
  std::array<double, KINDS> results[THREADS];
#pragma omp target teams distribute parallel for map(from : results)
  for (int i = 0; i < THREADS; i++) results[i] = results_of(i + 1);
  for (int i = 0; i < THREADS * KINDS; i++) {
    double got = results[i / KINDS][i % KINDS], wanted = results_of(i / KINDS + 1)[i % KINDS];
    if (!(std::abs(got - wanted) <= 1e-13 * std::abs(wanted))) CHECK_EQUAL(got, wanted);
  }
  return verdict();
}
