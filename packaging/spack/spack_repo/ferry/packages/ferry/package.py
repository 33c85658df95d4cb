from __future__ import annotations

from pathlib import Path

from spack_repo.builtin.build_systems.cmake import CMakePackage, generator

from spack.package import depends_on, variant, version


class Ferry(CMakePackage):
    """An OpenMP offload runtime for clang and flang, which takes the place of LLVM's libomptarget,
    its plugins and its GPU device runtime."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[6].as_uri()

    version("main", branch="main")

    variant("fortran", default=False, description="Serve flang too")
    variant("rocm", default=False, description="Build the back end for AMD GPUs")

    generator("ninja")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("python@3.10:", type="build")

    # The plugins share clang's own copy of LLVM.
    depends_on(
        "llvm@18:23 +clang +lld +llvm_dylib +link_llvm_dylib targets=nvptx,amdgpu",
        type=("build", "link", "run"),
    )
    depends_on("llvm@22: +flang +mlir", when="+fortran")
    depends_on("hsa-rocr-dev", when="+rocm")
    depends_on("elfutils")
    depends_on("jansson")
    depends_on("libffi")

    def cmake_args(self) -> list[str]:
        llvm = self.spec["llvm"]
        return [
            self.define("FERRY_LLVM", llvm.prefix),
            self.define("FERRY_ONLY_RELEASES", str(llvm.version.up_to(1))),
            self.define_from_variant("FERRY_AMD", "rocm"),
        ]
