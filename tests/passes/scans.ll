; RUN: %opt -passes=ferry-scans %s | FileCheck %s

; CHECK-LABEL: define void @kernel
; CHECK: %buffer = alloca i32, i64 9
; CHECK: @llvm.memcpy{{.*}} %buffer, {{.*}} %x, i64 4
; CHECK: %last = getelementptr i32, ptr %buffer, i64 8
define void @kernel(ptr %x) {
  %thread = alloca i32
  %buffer = alloca i32, i64 8
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @region, ptr %buffer)
  %last = getelementptr i32, ptr %buffer, i64 7
  %total = load i32, ptr %last
  store i32 %total, ptr %x
  ret void
}

; CHECK-LABEL: define void @region
; CHECK: %input = getelementptr i32, ptr %buffer, i64 4
; CHECK-NOT: @llvm.log2
; CHECK: icmp ult i64 %distance, 9
; CHECK: %index = phi i64 [ 8, %outer ]
; CHECK: %to = getelementptr i32, ptr %buffer, i64 %index
; CHECK: icmp ult i64 %double, 9
define void @region(ptr %thread, ptr %zero, ptr %buffer) {
entry:
  %input = getelementptr i32, ptr %buffer, i64 3
  %log = call double @llvm.log2.f64(double 8.0)
  %ceiling = call double @llvm.ceil.f64(double %log)
  %rounds = fptoui double %ceiling to i32
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %next_round, %latch ]
  %distance = phi i64 [ 1, %entry ], [ %double, %latch ]
  %has_work = icmp uge i64 7, %distance
  br i1 %has_work, label %inner, label %latch
inner:
  %index = phi i64 [ 7, %outer ], [ %next_index, %inner ]
  %to = getelementptr i32, ptr %buffer, i64 %index
  %next_index = sub nuw i64 %index, 1
  %has_more = icmp uge i64 %next_index, %distance
  br i1 %has_more, label %inner, label %latch
latch:
  %next_round = add i32 %round, 1
  %double = shl i64 %distance, 1
  %repeats = icmp ne i32 %next_round, %rounds
  br i1 %repeats, label %outer, label %done
done:
  ret void
}

; CHECK-LABEL: define i32 @own_logarithm
; CHECK-NEXT: @llvm.log2
define i32 @own_logarithm(double %n) {
  %log = call double @llvm.log2.f64(double %n)
  %ceiling = call double @llvm.ceil.f64(double %log)
  %rounds = fptoui double %ceiling to i32
  ret i32 %rounds
}

declare void @__kmpc_fork_call(ptr, i32, ptr, ...)
declare double @llvm.log2.f64(double)
declare double @llvm.ceil.f64(double)
