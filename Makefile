# Short names for the usual jobs. CMake and Ninja do the building.
BUILD ?= build
PREFIX ?= /usr/local
CMAKE_FLAGS ?=

.PHONY: test-matrix test-generated test-mutants test-sanitizers test-cross test-packages fuzz soak
.PHONY: all all-with-tests deps demo test lint format bench gpu-bundle deb install clean

all:
	@cmake -S . -B "$(BUILD)" -G Ninja --log-level=WARNING $(CMAKE_FLAGS) >/dev/null
	@cmake --build "$(BUILD)"

deps:
	@scripts/install-packages build test

demo:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory all
	"$(BUILD)/bin/ferry" cc -O3 examples/conjugate_gradient.c -lm -o "$(BUILD)/conjugate_gradient"
	"$(BUILD)/conjugate_gradient"

all-with-tests: deps
	@$(MAKE) --no-print-directory all CMAKE_FLAGS="-DFERRY_TESTS=ON -DFERRY_WERROR=ON $(CMAKE_FLAGS)"

test: all-with-tests
	ctest --test-dir "$(BUILD)" --output-on-failure --parallel "$$(nproc)"

lint: all-with-tests
	scripts/lint "$(BUILD)"

# These take too long for every change: see docs/testing.md.
test-matrix test-generated test-mutants test-sanitizers test-cross test-packages fuzz soak: all-with-tests
	tests/long/$@ "$(BUILD)"

format:
	git ls-files -z '*.c' '*.h' '*.cpp' '*.cu' | xargs -0 clang-format-22 -i

bench: all-with-tests
	bench/run-on-cpu "$(BUILD)"

gpu-bundle: all-with-tests
	bench/make-bundle "$(BUILD)"

deb:
	@scripts/install-packages build deb
	@$(MAKE) --no-print-directory all
	cd "$(BUILD)" && cpack

install: all
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"

clean:
	rm -rf "$(BUILD)"
