// Each file that includes this has functions of the same names, with its own NUMBER.
template <typename Body> int on_device(Body body) {
  int result = 0;
#pragma omp target firstprivate(body) map(from : result)
  result = body();
  return result;
}

namespace { // NOLINT(misc-anonymous-namespace-in-header): each file is to have its own
struct Number {
  int operator()() const { return NUMBER; }
};
} // namespace

static int from_class() { return on_device(Number{}); }

static int from_lambda() {
  return on_device([] { return NUMBER; });
}
