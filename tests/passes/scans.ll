; RUN: %opt -passes=ferry-scans %s | FileCheck %s

; CHECK-LABEL: define void @separate
; CHECK-NOT: alloca i32, i64
; CHECK: call ptr @aligned_alloc
; CHECK: call void @__kmpc_copyprivate
; CHECK: call void @llvm.memcpy{{.*}}, ptr align 1 %x, i64 4
; CHECK-NOT: @llvm.log2
; CHECK: %i = phi i64 [ 0,
; CHECK: %before = sub i64 %i, 1
; CHECK: call void @__kmpc_barrier
; CHECK: store i32 %sum, ptr %x
; CHECK: call void @free
define void @separate(ptr %ident, i64 %count, ptr %x) {
entry:
  %buffer = alloca i32, i64 %count
  call void @__kmpc_barrier(ptr %ident, i32 0)
  %real = uitofp i64 %count to double
  %log = call double @llvm.log2.f64(double %real)
  %ceiling = call double @llvm.ceil.f64(double %log)
  %rounds = fptoui double %ceiling to i32
  %last = sub nuw i64 %count, 1
  br label %round
round:
  %number = phi i32 [ 0, %entry ], [ %next_number, %round_end ]
  %distance = phi i64 [ 1, %entry ], [ %next_distance, %round_end ]
  %has_work = icmp uge i64 %last, %distance
  br i1 %has_work, label %combine, label %round_end
combine:
  %i = phi i64 [ %last, %round ], [ %next, %combine ]
  %left = getelementptr inbounds i32, ptr %buffer, i64 %i
  %before = sub nuw i64 %i, %distance
  %right = getelementptr inbounds i32, ptr %buffer, i64 %before
  %a = load i32, ptr %left
  %b = load i32, ptr %right
  %both = add i32 %a, %b
  store i32 %both, ptr %left
  %next = sub nuw i64 %i, 1
  %goes_on = icmp uge i64 %next, %distance
  br i1 %goes_on, label %combine, label %round_end
round_end:
  %next_number = add nuw i32 %number, 1
  %next_distance = shl nuw i64 %distance, 1
  %has_rounds = icmp ne i32 %next_number, %rounds
  br i1 %has_rounds, label %round, label %done
done:
  %total = getelementptr inbounds i32, ptr %buffer, i64 %last
  %sum = load i32, ptr %total
  store i32 %sum, ptr %x
  ret void
}

; CHECK-LABEL: define i32 @programs_own_logarithm
; CHECK: call double @llvm.log2.f64
define i32 @programs_own_logarithm(ptr %ident, double %real) {
  call void @__kmpc_barrier(ptr %ident, i32 0)
  %log = call double @llvm.log2.f64(double %real)
  %ceiling = call double @llvm.ceil.f64(double %log)
  %bits = fptoui double %ceiling to i32
  %is_other = icmp ne i32 %bits, 3
  br i1 %is_other, label %other, label %three
other:
  ret i32 1
three:
  ret i32 0
}

declare void @__kmpc_barrier(ptr, i32)
declare double @llvm.log2.f64(double)
declare double @llvm.ceil.f64(double)
