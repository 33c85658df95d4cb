# rattler-build build --recipe packaging/conda/recipe.yaml --channel conda-forge
context:
  version: "0.1.0"
  llvm: "22"

package:
  name: ferry
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  script:
    # CMAKE_ARGS would confine the search to the build's own folders, and name a host that is this one.
    - cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DCMAKE_PREFIX_PATH="$PREFIX" -DFERRY_LLVM="$PREFIX" -DFERRY_ONLY_RELEASES=${{ llvm }}
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.25
    - ninja
    - pkg-config
    - python >=3.10
  host:
    - clang ${{ llvm }}.*
    - clangxx ${{ llvm }}.*
    - clang-tools ${{ llvm }}.*
    - clangdev ${{ llvm }}.*
    - lld ${{ llvm }}.*
    - llvm-tools ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - llvm-openmp ${{ llvm }}.*
    - libffi
    - jansson
    - elfutils
    - if: x86_64
      then: rocr-runtime
  run:
    # The plugins fit only the LLVM that they were built for.
    - ${{ pin_compatible('clang', upper_bound='x.x') }}
    - ${{ pin_compatible('clangxx', upper_bound='x.x') }}
    - ${{ pin_compatible('clang-tools', upper_bound='x.x') }}
    - ${{ pin_compatible('lld', upper_bound='x.x') }}
    - ${{ pin_compatible('llvm-tools', upper_bound='x.x') }}
    - llvm-openmp >=${{ llvm }}
  ignore_run_exports:
    from_package:
      - rocr-runtime # only its headers are used; the machine's own ROCm is opened on demand

tests:
  - script:
      - ferry info
      - ferry cc --for=cpu -O2 "$PREFIX/share/doc/ferry/examples/conjugate_gradient.c" -lm -o on-cpu
      - OMP_TARGET_OFFLOAD=mandatory ./on-cpu 24
      - ferry cc --for=sim -O2 "$PREFIX/share/doc/ferry/examples/conjugate_gradient.c" -lm -o on-sim
      - OMP_TARGET_OFFLOAD=mandatory ./on-sim 8

about:
  summary: OpenMP offload runtime for clang and flang
  description: Ferry takes the place of LLVM's libomptarget, its plugins and its GPU device runtime.
