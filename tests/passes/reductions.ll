; RUN: %opt -passes=ferry-reductions %s | FileCheck %s --check-prefix=MOVES
; RUN: %opt -passes=ferry-records %s | FileCheck %s --check-prefix=RECORDS
; RUN: %opt -passes=ferry-teams_reductions %s | FileCheck %s --check-prefix=TEAMS
target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration, ptr, ptr }

; RECORDS: @environment = {{.*}} i32 16, i32 1024 }
@environment = constant %Environment { %Configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 8, i32 1024 }, ptr null, ptr null }

; MOVES: reduce_nowait_v2({{.*}}, ptr @combine_shuffle, ptr @combine_gather,
; TEAMS: call i32 @kernel_reduce_teams(ptr %list)
define void @kernel(ptr %list) {
  call i32 @__kmpc_target_init(ptr @environment, ptr null)
  %is_main = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 8, ptr %list, ptr @shuffle, ptr @gather, ptr @store, ptr null, ptr @load, ptr @add)
  ret void
}

; flang has a further variable for what a descriptor points at.
; MOVES: reduce_nowait_v2({{.*}}, ptr @shuffle_descriptor, ptr null)
define void @through_a_descriptor(ptr %list) {
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 8, ptr %list, ptr @shuffle_descriptor, ptr null)
  ret void
}

; MOVES: call void @__ferry_gather_value({{.*}}, i64 16, i32 %1)
; MOVES-NOT: call void @__ferry_gather_value
; MOVES: call void @__ferry_shuffle_value({{.*}}, i64 6, i16 %2)
; MOVES: call void @__ferry_shuffle_value({{.*}}, i64 8, i16 %2)
; MOVES: call void @combine(
; RECORDS: getelementptr inbounds [16 x i8], ptr %0, i32 %1, i64 8
; TEAMS: call i1 @__ferry_fold_teams(
; TEAMS: call void @store(
; TEAMS: call i1 @__ferry_is_last_team()
; TEAMS: @__ferry_parallel(i32 8, i32 1, i32 -1, ptr @kernel_fold,
define internal void @shuffle(ptr %list, i16 %lane, i16 %distance, i16 %how) {
  %others = alloca [2 x ptr]
  %shorts = alloca [3 x i16], align 2
  %double = alloca double, align 8
  call void @combine(ptr %list, ptr %others)
  ret void
}

define internal void @shuffle_descriptor(ptr %list, i16 %lane, i16 %distance, i16 %how) {
  %others = alloca [1 x ptr]
  %descriptor = alloca { ptr, i64 }
  %data = alloca [3 x i32]
  call void @combine(ptr %list, ptr %others)
  ret void
}

define internal void @combine(ptr %into, ptr %from) { ret void }
define internal void @gather(ptr %list, i32 %warps) { ret void }
define internal void @store(ptr %records, i32 %team, ptr %list) { ret void }
define internal void @load(ptr %records, i32 %team, ptr %list) { ret void }
define internal void @add(ptr %records, i32 %team, ptr %list) { ret void }

declare i32 @__kmpc_target_init(ptr, ptr)
declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)
declare i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr, ptr, i32, i64, ptr, ptr, ptr, ptr, ptr, ptr, ptr)
