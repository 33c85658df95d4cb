; RUN: %opt -passes=ferry-kernel_names %s | FileCheck %s

; CHECK-NOT: 803_1f2a4_local
; CHECK: @name = {{.*}}c"[[NAME:__omp_offloading_..._....._local_l7]]\00"
; CHECK: define internal void @[[NAME]]()
; CHECK: define internal void @__omp_offloading_803_1f2a4_exported_l9()
@name = internal constant [36 x i8] c"__omp_offloading_803_1f2a4_local_l7\00"

define internal void @__omp_offloading_803_1f2a4_local_l7() {
  ret void
}

define internal void @__omp_offloading_803_1f2a4_exported_l9() {
  ret void
}

define internal void @local() {
  ret void
}

define void @exported() {
  ret void
}

!omp_offload.info = !{!0, !1}
!llvm.ident = !{!2}
!0 = !{i32 0, i32 2051, i32 127652, !"local", i32 7, i32 0, i32 0}
!1 = !{i32 0, i32 2051, i32 127652, !"exported", i32 9, i32 0, i32 1}
!2 = !{!"clang version"}
