; RUN: %opt -passes=ferry-wide_firstprivate %s | FileCheck %s

; CHECK-LABEL: define void @start
; CHECK: %[[ROOM:.*]] = alloca i128
; CHECK: %[[ADDRESS:.*]] = ptrtoint ptr %[[ROOM]] to i64
; CHECK: @__kmpc_fork_call({{.*}}, i64 %[[ADDRESS]], i64 %narrow_word)
define void @start(i128 %wide, double %narrow) {
  %wide_cast = alloca i64
  %narrow_cast = alloca i64
  store i128 %wide, ptr %wide_cast
  %wide_word = load i64, ptr %wide_cast
  store double %narrow, ptr %narrow_cast
  %narrow_word = load i64, ptr %narrow_cast
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 2, ptr @start.omp_outlined, i64 %wide_word, i64 %narrow_word)
  ret void
}

; CHECK-LABEL: define internal void @start.omp_outlined
; CHECK: %[[COPY:.*]] = alloca i128
; CHECK: %[[VALUE:.*]] = load i128
; CHECK: store i128 %[[VALUE]], ptr %[[COPY]]
; CHECK: store i64 %narrow, ptr %narrow_copy
define internal void @start.omp_outlined(ptr %thread, ptr %bound, i64 %wide, i64 %narrow) {
  %wide_copy = alloca i64
  %narrow_copy = alloca i64
  store i64 %wide, ptr %wide_copy
  store i64 %narrow, ptr %narrow_copy
  ret void
}

declare void @__kmpc_fork_call(ptr, i32, ptr, ...)
