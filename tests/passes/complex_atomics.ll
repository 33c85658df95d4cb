; RUN: %opt -passes=ferry-complex_atomics %s | FileCheck %s

; CHECK: call void @__atomic_load(i64 16, ptr %z
; CHECK: call i1 @__atomic_compare_exchange(i64 16, ptr %z
; CHECK: call void @__atomic_load(i64 8, ptr %n
define void @update(ptr %z, ptr %n, ptr %old, ptr %new, ptr %number) {
  call void @__atomic_load(i64 8, ptr %z, ptr %old, i32 0)
  %value = load {double, double}, ptr %old
  call i1 @__atomic_compare_exchange(i64 8, ptr %z, ptr %old, ptr %new, i32 2, i32 2)
  call void @__atomic_load(i64 8, ptr %n, ptr %number, i32 0)
  %plain = load i64, ptr %number
  ret void
}

declare void @__atomic_load(i64, ptr, ptr, i32)
declare i1 @__atomic_compare_exchange(i64, ptr, ptr, ptr, i32, i32)

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
