; RUN: %opt -passes=ferry-modes %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration, ptr, ptr }

; CHECK: @of_serial = {{.*}} { i8 0, i8 0, i8 3, i32 1, i32 128,
; CHECK: @of_spmd = {{.*}} { i8 0, i8 0, i8 3, i32 1, i32 128,
; CHECK: @of_recursive = {{.*}} { i8 0, i8 0, i8 1, i32 1, i32 160,
@of_serial = constant %Environment { %Configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
@of_spmd = constant %Environment { %Configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
@of_recursive = constant %Environment { %Configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

; CHECK: @serial(ptr %out) #[[SERIAL:[0-9]+]]
; CHECK-NEXT: store i32 0, ptr %out
define ptx_kernel void @serial(ptr %out) {
  call i32 @__kmpc_target_init(ptr @of_serial, ptr null)
  %context = call i32 @__ferry_context()
  store i32 %context, ptr %out
  ret void
}

; CHECK: @spmd() #[[SPMD:[0-9]+]]
; CHECK-NEXT: @__ferry_parallel(
define ptx_kernel void @spmd() {
  call i32 @__kmpc_target_init(ptr @of_spmd, ptr null)
  call void @solve()
  call void @__kmpc_target_deinit()
  ret void
}

; CHECK: @recursive() #[[MACHINE:[0-9]+]]
; CHECK-NEXT: call void @descend()
define ptx_kernel void @recursive() "nvvm.maxntid"="128" {
  call i32 @__kmpc_target_init(ptr @of_recursive, ptr null)
  call void @descend()
  ret void
}

; CHECK: @bare() {
define ptx_kernel void @bare() { ret void }

; CHECK-DAG: #[[SERIAL]] = { {{.*}}"ferry-mode"="serial"
; CHECK-DAG: #[[SPMD]] = { {{.*}}"ferry-mode"="spmd"
; CHECK-DAG: #[[MACHINE]] = { {{.*}}"ferry-mode"="state-machine" "nvvm.maxntid"="160"
define internal void @solve() noinline {
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @body)
  ret void
}

define internal void @descend() {
  call void @solve()
  call void @descend()
  ret void
}

define internal void @body(ptr %id, ptr %bound) { ret void }
declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare i32 @__ferry_context()
declare void @__ferry_parallel(...)
