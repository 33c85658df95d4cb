; RUN: %opt -passes=ferry-stamp,ferry-variables %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @publishes_and_waits(
; CHECK-NEXT: %[[ROW:.*]] = call ptr @__kmpc_alloc_shared(i64 32)
; CHECK-NEXT: call void @put(ptr %slot, ptr %[[ROW]])
; CHECK-NEXT: call void @__kmpc_free_shared(ptr %[[ROW]], i64 32)
define void @publishes_and_waits(ptr %slot) "ferry-waits" {
  %row = alloca [8 x i32]
  call void @put(ptr %slot, ptr %row)
  ret void
}

; CHECK-LABEL: define void @never_waits(
; CHECK-NEXT: %row = alloca
define void @never_waits(ptr %slot) {
  %row = alloca [8 x i32]
  call void @put(ptr %slot, ptr %row)
  ret void
}

; The address goes into one field of another local, and what is published is the other field.
; CHECK-LABEL: define void @keeps_it_to_itself(
; CHECK-NEXT: %row = alloca
; CHECK-NEXT: %pair = alloca
define void @keeps_it_to_itself(ptr %slot) "ferry-waits" {
  %row = alloca [8 x i32]
  %pair = alloca [2 x ptr]
  call void @put(ptr %pair, ptr %row)
  %second = getelementptr ptr, ptr %pair, i64 1
  %other = load ptr, ptr %second
  store ptr %other, ptr %slot
  ret void
}

; CHECK-LABEL: define void @is_large(
; CHECK-NEXT: %[[BLOCK:.*]] = call ptr @__ferry_heap_borrow(i64 1000000)
; CHECK: call void @__ferry_heap_return(ptr %[[BLOCK]])
define void @is_large() {
  %row = alloca [1000000 x i8]
  store i8 1, ptr %row
  ret void
}

define internal void @put(ptr %slot, ptr %address) {
  store ptr %address, ptr %slot
  ret void
}
