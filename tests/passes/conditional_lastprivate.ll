; RUN: %opt -passes=ferry-conditional_lastprivate %s | FileCheck %s
@.pl_cond.x.iv = common global i32 0
@pl_cond.x = common global i32 0
@.gomp_critical_user_pl_cond.x.var = common global [8 x i32] zeroinitializer
@pl_condition = global i32 0

; CHECK-LABEL: define void @simd
; CHECK: @llvm.memset{{.*}} %record, i8 0
; CHECK-NOT: pl_cond
; CHECK: store i32 %value, ptr %record
; CHECK: %last = load i32, ptr %record
; CHECK: select i1 %{{.*}}, ptr %private, ptr %x
define void @simd(ptr %x, i32 %i) {
  %holder = alloca { i32, i8 }
  %private = getelementptr { i32, i8 }, ptr %holder, i32 0, i32 0
  %earlier = load i32, ptr @.pl_cond.x.iv
  %is_later = icmp sle i32 %earlier, %i
  br i1 %is_later, label %update, label %end
update:
  store i32 %i, ptr @.pl_cond.x.iv
  %value = load i32, ptr %private
  store i32 %value, ptr @pl_cond.x
  br label %end
end:
  %last = load i32, ptr @pl_cond.x
  store i32 %last, ptr %private
  %result = load i32, ptr %private
  store i32 %result, ptr %x
  ret void
}

; CHECK-LABEL: define i32 @own_variable
; CHECK-NEXT: load i32, ptr @pl_condition
define i32 @own_variable() {
  %value = load i32, ptr @pl_condition
  ret i32 %value
}
