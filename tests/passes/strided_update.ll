; RUN: %opt -passes=ferry-strided_update,ferry-strided_update %s | FileCheck %s
%dimension = type { i64, i64, i64 }

; CHECK: @strided.types = {{.*}} [i64 35184372088834]
@strided.types = private constant [1 x i64] [i64 17592186044418]
; CHECK: @stepped.types = {{.*}} [i64 35184372088834]
@stepped.types = private constant [1 x i64] [i64 2]
; CHECK: @plain.types = {{.*}} [i64 2]
@plain.types = private constant [1 x i64] [i64 2]
@sizes = private constant [1 x i64] [i64 16]
@stepped.name = private constant [20 x i8] c";p[1:4:3];a.c;1;1;;\00"
@stepped.names = private constant [1 x ptr] [ptr @stepped.name]
@plain.name = private constant [20 x i8] c";p[1:4:1];a.c;1;1;;\00"
@plain.names = private constant [1 x ptr] [ptr @plain.name]

; CHECK-LABEL: @strided(
; CHECK-NOT: store ptr %dimensions
; CHECK: [[SECTION:%[0-9]+]] = call ptr @__ferry_strided_section(ptr %first, i64 1, ptr %dimensions)
; CHECK-NEXT: store ptr [[SECTION]], ptr %begin
; CHECK-NEXT: call void @__tgt_target_data_update_mapper
define void @strided(ptr %p, ptr %first) {
  %bases = alloca [1 x ptr]
  %begins = alloca [1 x ptr]
  %dimensions = alloca [2 x %dimension]
  %base = getelementptr [1 x ptr], ptr %bases, i32 0, i32 0
  store ptr %p, ptr %base
  %begin = getelementptr [1 x ptr], ptr %begins, i32 0, i32 0
  store ptr %first, ptr %begin
  %last = getelementptr [2 x %dimension], ptr %dimensions, i64 0, i64 1
  %element.size = getelementptr %dimension, ptr %last, i32 0, i32 2
  store i64 4, ptr %element.size
  store ptr %dimensions, ptr %begin
  call void @__tgt_target_data_update_mapper(ptr null, i64 -1, i32 1, ptr %base, ptr %begin, ptr @sizes, ptr @strided.types, ptr null, ptr null)
  ret void
}

; CHECK-LABEL: @stepped(
; CHECK: call ptr @__ferry_stepped_section(ptr %first, i64 4, i64 3)
define void @stepped(ptr %p, ptr %first) {
  %bases = alloca [1 x ptr]
  %begins = alloca [1 x ptr]
  %base = getelementptr [1 x ptr], ptr %bases, i32 0, i32 0
  store ptr %p, ptr %base
  %begin = getelementptr [1 x ptr], ptr %begins, i32 0, i32 0
  store ptr %first, ptr %begin
  call void @__tgt_target_data_update_mapper(ptr null, i64 -1, i32 1, ptr %base, ptr %begin, ptr @sizes, ptr @stepped.types, ptr @stepped.names, ptr null)
  ret void
}

; CHECK-LABEL: @plain(
; CHECK-NOT: call ptr @__ferry
define void @plain(ptr %p, ptr %first) {
  %bases = alloca [1 x ptr]
  %begins = alloca [1 x ptr]
  %base = getelementptr [1 x ptr], ptr %bases, i32 0, i32 0
  store ptr %p, ptr %base
  %begin = getelementptr [1 x ptr], ptr %begins, i32 0, i32 0
  store ptr %first, ptr %begin
  call void @__tgt_target_data_update_mapper(ptr null, i64 -1, i32 1, ptr %base, ptr %begin, ptr @sizes, ptr @plain.types, ptr @plain.names, ptr null)
  ret void
}

declare void @__tgt_target_data_update_mapper(ptr, i64, i32, ptr, ptr, ptr, ptr, ptr, ptr)
