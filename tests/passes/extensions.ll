; RUN: %opt -passes=ferry-extensions %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @.omp_mapper.ferry.scalar.field(
; CHECK-NEXT: %[[STORAGE:.*]] = and i64 %type, -4
; CHECK-NEXT: push_mapper_component(ptr %handle, ptr %base, ptr %begin, i64 %size, i64 %[[STORAGE]], ptr %name)
; CHECK-NEXT: %[[MORE:.*]] = icmp ugt i64 %size, 56
; CHECK: push_mapper_component(
; CHECK-NEXT: %[[ONE:.*]] = select i1 %[[MORE]], i64 56, i64 %size
; CHECK-NEXT: %count = udiv i64 %[[ONE]], 56
define void @.omp_mapper.ferry.scalar.field(ptr %handle, ptr %base, ptr %begin, i64 %size, i64 %type, ptr %name) {
  %count = udiv i64 %size, 56
  ret void
}

; CHECK-LABEL: @.omp_mapper.field(
; CHECK-NEXT: %count = udiv i64 %size, 56
define void @.omp_mapper.field(ptr %handle, ptr %base, ptr %begin, i64 %size, i64 %type, ptr %name) {
  %count = udiv i64 %size, 56
  ret void
}
