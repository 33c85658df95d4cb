; RUN: %opt -passes=ferry-conditional_lastprivate %s | FileCheck %s

@.pl_cond.x.iv = common global i32 0
@pl_cond.x = common global i32 0
@.gomp_critical_user_pl_cond.x.var = common global [8 x i32] zeroinitializer
@.gomp_critical_user_.var = common global [8 x i32] zeroinitializer
@most = global i32 0

; CHECK-LABEL: define void @worksharing
; CHECK-NOT: {{pl_cond|critical}}
; CHECK: call void @__kmpc_copyprivate
; CHECK: atomicrmw umax
; CHECK-NEXT: call void @__kmpc_barrier
; CHECK: call void @__kmpc_copyprivate
; CHECK-NOT: pl_cond
; CHECK: br i1
; CHECK: store i32 %final, ptr %x
define void @worksharing(ptr %ident, ptr %counter, ptr %copy, ptr %x) {
  %i = load i32, ptr %counter
  call void @__kmpc_critical(ptr %ident, i32 0, ptr @.gomp_critical_user_pl_cond.x.var)
  %latest = load i32, ptr @.pl_cond.x.iv
  %is_later = icmp sle i32 %latest, %i
  br i1 %is_later, label %record, label %end
record:
  store i32 %i, ptr @.pl_cond.x.iv
  %value = load i32, ptr %copy
  store i32 %value, ptr @pl_cond.x
  br label %end
end:
  call void @__kmpc_end_critical(ptr %ident, i32 0, ptr @.gomp_critical_user_pl_cond.x.var)
  call void @__kmpc_barrier(ptr %ident, i32 0)
  %result = load i32, ptr @pl_cond.x
  store i32 %result, ptr %copy
  %final = load i32, ptr %copy
  store i32 %final, ptr %x
  ret void
}

; CHECK-LABEL: define void @programs_own_critical
; CHECK: call void @__kmpc_critical
; CHECK: store i32 %i, ptr @most
define void @programs_own_critical(ptr %ident, ptr %counter) {
  %i = load i32, ptr %counter
  call void @__kmpc_critical(ptr %ident, i32 0, ptr @.gomp_critical_user_.var)
  %most = load i32, ptr @most
  %is_more = icmp sle i32 %most, %i
  br i1 %is_more, label %record, label %end
record:
  store i32 %i, ptr @most
  br label %end
end:
  call void @__kmpc_end_critical(ptr %ident, i32 0, ptr @.gomp_critical_user_.var)
  ret void
}

declare void @__kmpc_critical(ptr, i32, ptr)
declare void @__kmpc_end_critical(ptr, i32, ptr)
declare void @__kmpc_barrier(ptr, i32)
