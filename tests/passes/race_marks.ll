; RUN: %opt -passes=ferry-iteration_marks,ferry-kept_accesses,ferry-atomic_marks %s | FileCheck %s
;
; Without --check they change nothing.
; RUN: sed 's/"ferry-check"/"other"/' %s >%t.ll
; RUN: %opt -passes=ferry-iteration_marks,ferry-kept_accesses,ferry-atomic_marks %t.ll | FileCheck %s --check-prefix=PLAIN --implicit-check-not=__ferry --implicit-check-not=volatile
; PLAIN: define void @omp_outlined

; CHECK: @__ferry_races_are_marked = weak hidden global
; CHECK-LABEL: define void @omp_outlined
; CHECK: test:
; CHECK-NEXT: load i32, ptr %counter{{.*}}!nosanitize
; CHECK: call void @__ferry_race_iteration(
; CHECK: %term = load i32, ptr %in, align 4{{$}}
; CHECK-NEXT: load volatile i32, ptr %sum
; CHECK: store volatile i32 %new, ptr %sum
; CHECK-NEXT: call void @__ferry_race_atomic(ptr %count, i64 4, i32 1)
; CHECK-NEXT: atomicrmw add ptr %count, i32 1 monotonic{{.*}}!nosanitize
; CHECK-NEXT: call void @__ferry_race_atomic(ptr %count, i64 4, i32 6)
; CHECK-NEXT: load atomic i32, ptr %count acquire
; CHECK-NOT: call void @__ferry_race_iteration(
define void @omp_outlined(ptr %in, ptr %sum, ptr %count) "ferry-check" {
  %lower = alloca i32
  %counter = alloca i32
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 34, ptr null, ptr %lower, ptr null, ptr null, i32 1, i32 1)
  %first = load i32, ptr %lower
  store i32 %first, ptr %counter
  br label %test
test:
  %i = load i32, ptr %counter
  %goes_on = icmp sle i32 %i, 99
  br i1 %goes_on, label %body, label %done
body:
  %term = load i32, ptr %in
  %old = load i32, ptr %sum
  %new = add i32 %old, %term
  store i32 %new, ptr %sum
  atomicrmw add ptr %count, i32 1 monotonic
  %step = load atomic i32, ptr %count acquire, align 4
  %again = load i32, ptr %counter
  %next = add i32 %again, %step
  store i32 %next, ptr %counter
  br label %test
done:
  ret void
}

declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
