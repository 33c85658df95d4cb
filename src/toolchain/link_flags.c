#include "toolchain/link_flags.h"

#include "command/system.h"
#include "toolchain/shims/settings.h"

#include <string.h>

// A word that holds a path goes by -Xlinker, since -Wl would split it at a comma.
static void add_for_wrapper(Words *flags, const char *word) { ADD(flags, "-Xlinker", word); }

// The linker wrapper runs clang once for each device, and this word is for that clang.
static void add_for_device_driver(const Toolchain *toolchain, const char *triple, const char *word,
                                  Words *flags) {
  const char *option = toolchain->compiler.release->wrapper_runs_lto ? "linker" : "compiler";
  add_for_wrapper(flags, string_format("--device-%s=%s=%s", option, triple, word));
}

static void add_for_device_linker(const Toolchain *toolchain, const char *triple, const char *word,
                                  Words *flags) {
  if (toolchain->compiler.release->wrapper_runs_lto)
    add_for_device_driver(toolchain, triple, "-Xlinker", flags);
  add_for_wrapper(flags, string_format("--device-linker=%s=%s", triple, word));
}

// The CPU device's link takes these too, and finds none of Ferry's passes meant for it.
static void add_lto_in_wrapper(const Toolchain *toolchain, Words *flags) {
  add_for_wrapper(flags,
                  string_format("--offload-opt=-load-pass-plugin=%s", toolchain->compiler.plugin));
  add_for_wrapper(flags,
                  string_format("--offload-opt=-passes=%s", link_pipeline(toolchain->optimizes)));
  // The wrapper would otherwise go all the way to a GPU's code by itself.
  if (archs_have_simulators(&toolchain->archs)) add_for_wrapper(flags, "--clang-backend");
}

// Such a wrapper takes from an archive only what was built for the very architecture.
static void add_runtime_bitcode(const Toolchain *toolchain, const char *triple, const Words *archs,
                                Words *flags) {
  FOR_EACH (arch, archs)
    add_for_wrapper(flags, string_format("--bitcode-library=openmp-%s-%s=%s/%s.bc", triple, *arch,
                                         toolchain->compiler.support, triple));
}

// Ferry's passes must come before any of the optimizer's.
static void add_merging_in_wrapper(const Toolchain *toolchain, Words *flags) {
  add_runtime_bitcode(toolchain, NVPTX, &toolchain->archs.nvidia, flags);
  add_runtime_bitcode(toolchain, AMDGCN, &toolchain->archs.amd, flags);
  add_for_wrapper(flags, "--opt-level=O0");
  add_for_wrapper(flags, "--clang-backend");
  if (toolchain->optimizes) add_for_wrapper(flags, "--device-linker=-O2");
}

static void add_lto_in_linker(const Toolchain *toolchain, const char *triple, Words *flags) {
  const char *prefix = strcmp(triple, NVPTX) == 0 ? "--plugin-opt=-" : "--";
  const char *load = string_format("%sload-pass-plugin=%s", prefix, toolchain->compiler.plugin);
  add_for_device_linker(toolchain, triple, load, flags);
  add_for_device_linker(toolchain, triple,
                        string_format("--lto-newpm-passes=%s", link_pipeline(toolchain->optimizes)),
                        flags);
}

// See shims/gpu_linker.h. Where the wrapper has run LTO, clang hands its result on untouched.
static void add_linker_shim(const Toolchain *toolchain, const char *triple, Words *flags) {
  const Release *release = toolchain->compiler.release;
  Words words = {0};
  // Without clang-nvlink-wrapper, bitcode gets to a linker only in the guise of PTX.
  bool is_disguised = release->wrapper_takes_no_passes && strcmp(triple, NVPTX) == 0;
  ADD(&words,
      string_format("-B%s", support_path(is_disguised ? "shims/toolkit/bin" : "shims/linker")));
  if (release->wrapper_runs_lto)
    ADD(&words, is_disguised ? "-Xclang=-emit-llvm-bc" : "-flto", "-nogpulib",
        "-Xclang=-disable-llvm-passes");
  FOR_EACH (word, &words) add_for_device_driver(toolchain, triple, *word, flags);
}

static void add_gpu_linking(const Toolchain *toolchain, const char *triple, Words *flags) {
  if (!toolchain->compiler.release->wrapper_runs_lto) add_lto_in_linker(toolchain, triple, flags);
  bool has_nvlink_wrapper =
      !toolchain->compiler.release->wrapper_runs_lto && strcmp(triple, NVPTX) == 0;
  if (has_nvlink_wrapper || archs_have_simulators(&toolchain->archs) ||
      toolchain->counts_branches || toolchain->compiler.release->wrapper_takes_no_passes)
    add_linker_shim(toolchain, triple, flags);
}

// See shims/assembler.h for the toolkit.
static void add_nvidia_linking(const Toolchain *toolchain, Words *flags) {
  const char *toolkit = support_path("shims/toolkit");
  add_gpu_linking(toolchain, NVPTX, flags);
  if (!toolchain->compiler.release->wrapper_runs_lto) {
    add_for_device_linker(toolchain, NVPTX,
                          string_format("-L%s/nvptx", toolchain->compiler.support), flags);
    add_for_device_linker(toolchain, NVPTX, string_format("--cuda-path=%s", toolkit), flags);
  } else if (!archs_have_simulators(&toolchain->archs)) {
    add_for_device_driver(toolchain, NVPTX, string_format("-B%s/bin", toolkit), flags);
  }
}

static void add_amd_linking(const Toolchain *toolchain, Words *flags) {
  const char *folder = string_format("%s/amdgcn", toolchain->compiler.support);
  const char *search = string_format("-L%s", folder);
  add_gpu_linking(toolchain, AMDGCN, flags);
  if (toolchain->compiler.release->runs_out_of_amd_registers && !toolchain->optimizes &&
      archs_have_real_amd(&toolchain->archs))
    add_for_device_linker(toolchain, AMDGCN, "--lto-CGO1", flags);
  if (toolchain->compiler.release->wrapper_takes_runtime) {
    ADD(flags, search, "-lferry-amdgcn");
    return;
  }
  // The compiler names the archive too, unless it is given -nogpulib.
  add_for_device_linker(toolchain, AMDGCN, search, flags);
  add_for_device_linker(toolchain, AMDGCN, "-lompdevice", flags);
}

// Only lld can stop at bitcode, or read any without LLVM's plugin, which conda-forge leaves out.
static void add_choice_of_linker(const Toolchain *toolchain, Words *flags) {
  bool lacks_plugin =
      !file_exists(string_format("%s/../lib/LLVMgold.so", toolchain->compiler.tools));
  if (lacks_plugin) ADD(flags, "-fuse-ld=lld");
  if (toolchain->archs.cpu && !toolchain->compiler.release->wrapper_runs_lto &&
      (lacks_plugin || toolchain->embeds_bitcode))
    add_for_device_driver(toolchain, toolchain->host_triple, "-fuse-ld=lld", flags);
}

static void add_for_sysroot(const Toolchain *toolchain, Words *flags) {
  // Its glibc may be older than the machine's, which libferry was linked against.
  ADD(flags, "-Wl,--allow-shlib-undefined");
  // The wrapper keeps the configuration file from a device's link.
  if (toolchain->archs.cpu && !toolchain->compiler.release->wrapper_runs_lto)
    add_for_device_driver(toolchain, toolchain->host_triple,
                          string_format("--sysroot=%s", toolchain->compiler.sysroot), flags);
}

void link_flags_add(const Toolchain *toolchain, Words *flags) {
  const Archs *archs = &toolchain->archs;
  const Release *release = toolchain->compiler.release;
  Words settings = link_settings_words(toolchain);
  FOR_EACH (word, &settings) add_for_wrapper(flags, *word);
  ADD(flags, string_format("-L%s", support_folder()),
      string_format("-L%s", toolchain->compiler.support), "-Xlinker", "-rpath", "-Xlinker",
      library_folder(), "-Xlinker", "-rpath", "-Xlinker", support_folder());
  if (toolchain->compiler.sysroot) add_for_sysroot(toolchain, flags);
  // See host_imports_init_allocator.
  ADD(flags, "-Wl,--wrap=omp_init_allocator");
  if (release->wrapper_runs_lto && archs_have_gpus(archs))
    (release->wrapper_takes_no_passes ? add_merging_in_wrapper : add_lto_in_wrapper)(toolchain,
                                                                                     flags);
  if (archs->nvidia.count) add_nvidia_linking(toolchain, flags);
  if (archs->amd.count) add_amd_linking(toolchain, flags);
  add_choice_of_linker(toolchain, flags);
  if (toolchain->checks) ADD(flags, "-lferry-hooks");
}
