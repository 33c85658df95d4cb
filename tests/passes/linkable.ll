; RUN: split-file %s %t
; RUN: %opt -passes=ferry-linkable %t/fine.ll | FileCheck %s --check-prefix=FINE
; RUN: not %opt -passes=ferry-linkable %t/nvidia.ll 2>&1 | FileCheck %s --check-prefix=NVIDIA --implicit-check-not=ferry:
; RUN: not %opt -passes=ferry-linkable %t/amd.ll 2>&1 | FileCheck %s --check-prefix=AMD --implicit-check-not=ferry:

;--- fine.ll
; FINE: define ptx_kernel void @kernel
target triple = "nvptx64-nvidia-cuda"

@dynamic = external addrspace(3) global [0 x i8]
@zeroed = addrspace(3) global [49152 x i8] zeroinitializer
@leaf = global i32 0
@twice = global [2 x ptr] [ptr @leaf, ptr @leaf]

define ptx_kernel void @kernel(ptr %data, double %x) "target-cpu"="sm_72" {
  %first = alloca [300000 x i8]
  %second = alloca [300000 x i8]
  call void @llvm.lifetime.start.p0(i64 300000, ptr %first)
  call void @llvm.lifetime.start.p0(i64 300000, ptr %second)
  call void @free(ptr %data)
  call void @optional(ptr addrspace(3) @dynamic, ptr addrspace(3) @zeroed)
  %sine = call double @__nv_sin(double %x)
  %cube = call double @llvm.powi.f64.i32(double %sine, i32 3)
  %root = call double @llvm.sqrt.f64(double %cube)
  store double %root, ptr %data
  %wide = load fp128, ptr %data
  %negated = fneg fp128 %wide
  store fp128 %negated, ptr %data
  %old = atomicrmw add ptr %data, i8 1 monotonic
  ret void
}

define void @never_called() {
  call void @missing()
  ret void
}

declare void @missing()
declare void @free(ptr)
declare extern_weak void @optional(ptr addrspace(3), ptr addrspace(3))
declare double @__nv_sin(double)

;--- nvidia.ll
target triple = "nvptx64-nvidia-cuda"

; NVIDIA: ferry: error: /project/a.cpp:7: undefined reference to 'step(int)' in device code. Put its
; NVIDIA: ferry: error: device code uses __nv_sin, which no libdevice has provided (in kernel)
; NVIDIA: ferry: error: in kernel: undefined reference to '__kmpc_unheard_of' {{.*}} OpenMP's runtime
; NVIDIA: ferry: error: in kernel: an NVIDIA GPU has no instruction for sin (llvm.sin.f32)
; NVIDIA: ferry: error: in kernel: a GPU cannot compute with more precision than a double's
; NVIDIA: ferry: error: in kernel: an NVIDIA GPU cannot convert between 128-bit integers
; NVIDIA: ferry: error: in kernel: this GPU has no atomic access of 16 bytes
; NVIDIA: ferry: error: in kernel: a GPU has no atomic access of misaligned data
; NVIDIA: ferry: error: in kernel: a GPU has no computed goto
; NVIDIA: ferry: error: in kernel: 'own' is thread-local
; NVIDIA: ferry: error: in preset: 'preset' is in a team's shared memory, which cannot have an initial value
; NVIDIA: ferry: error: in ring: 'ring' has an initial value that leads back to itself
; NVIDIA: ferry: error: in other_name: 'other_name' is a weak alias or one of a variable
@own = thread_local global i32 0
@preset = addrspace(3) global i32 1
@ring = global ptr @ring
@other_name = alias ptr, ptr @ring

define void @in_header() !dbg !4 {
  call void @_Z4stepi(i32 1), !dbg !6
  call void @_Z4stepi(i32 2), !dbg !6
  ret void
}

define ptx_kernel void @caller() "target-cpu"="sm_80" !dbg !3 {
  call void @in_header(), !dbg !5
  ret void
}

define ptx_kernel void @kernel(ptr %data, float %x, fp128 %wide, i128 %long) {
  call double @__nv_sin(double 1.0)
  call void @__kmpc_unheard_of(ptr @own)
  %sine = call float @llvm.sin.f32(float %x)
  store float %sine, ptr %data
  %sum = fadd fp128 %wide, %wide
  %product = fmul fp128 %wide, %wide
  %real = sitofp i128 %long to double
  %old = atomicrmw xchg ptr %data, i128 1 monotonic
  %odd = atomicrmw add ptr %data, i32 1 monotonic, align 1
  indirectbr ptr %data, [label %end]
end:
  ret void
}

declare void @_Z4stepi(i32)
declare double @__nv_sin(double)
declare void @__kmpc_unheard_of(ptr)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!7}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: NoDebug)
!1 = !DIFile(filename: "a.cpp", directory: "/project")
!2 = !DIFile(filename: "include/library.h", directory: "/usr")
!3 = distinct !DISubprogram(type: !DISubroutineType(types: !{}), file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(type: !DISubroutineType(types: !{}), file: !2, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 7, scope: !3)
!6 = !DILocation(line: 300, scope: !4)
!7 = !{i32 2, !"Debug Info Version", i32 3}

;--- amd.ll
target triple = "amdgcn-amd-amdhsa"

; AMD: ferry: error: device code uses tan, {{.*}} Install rocm-device-libs
; AMD: ferry: error: in kernel: undefined reference to 'vprintf'
; AMD: ferry: error: in kernel: an AMD GPU has no instruction for sin (llvm.sin.f64)
; AMD: ferry: error: in kernel: the kernel has 65540 bytes of shared variables, and the limit is 65536
; AMD: ferry: error: in kernel: local variables take 140000 bytes
define amdgpu_kernel void @kernel(float %x, i128 %long) "target-cpu"="gfx90a" "amdgpu-lds-size"="65540" {
  %frame = alloca [140000 x i8], addrspace(5)
  %narrow = call float @llvm.sin.f32(float %x)
  %extended = fpext float %narrow to double
  %wide = call double @llvm.sin.f64(double %extended)
  %tangent = call double @__ocml_tan_f64(double %wide)
  %real = sitofp i128 %long to double
  call void @vprintf(ptr addrspace(5) %frame)
  ret void
}

declare double @__ocml_tan_f64(double)
declare void @vprintf(ptr addrspace(5))
