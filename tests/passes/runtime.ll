; RUN: not %opt -passes=ferry-runtime %s 2>&1 | FileCheck %s --check-prefix=UNPREPARED
; RUN: %opt -passes=ferry-stamp,ferry-runtime %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; UNPREPARED: ferry: error: in kernel: this GPU code was compiled without Ferry's passes
; CHECK: define ptx_kernel void @kernel() #[[WAITS:[0-9]+]]
; CHECK-NOT: @__kmpc_barrier
; CHECK: attributes #[[WAITS]] = { {{.*}}"ferry-waits"
define ptx_kernel void @kernel() {
  call i32 @__kmpc_target_init(ptr null, ptr null)
  call void @__kmpc_barrier()
  ret void
}

define internal void @__kmpc_barrier() alwaysinline { ret void }
declare i32 @__kmpc_target_init(ptr, ptr)
