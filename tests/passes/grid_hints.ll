; RUN: %opt -passes=ferry-grid_hints %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration }
@asks_kernel_environment = constant %Environment { %Configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
@asks_two_kernel_environment = constant %Environment { %Configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
@asks_for_limit_kernel_environment = constant %Environment { %Configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
@from_memory_kernel_environment = constant %Environment { %Configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }

; CHECK: @asks_grid_hints = {{.*}} c"\03\00
; CHECK-NEXT: @asks_two_grid_hints = {{.*}} c"\01\00
; CHECK-NEXT: @asks_for_limit_grid_hints = {{.*}} c"\01\00
; CHECK-NOT: _grid_hints

; CHECK: @asks({{.*}}) #[[FREE:[0-9]+]]
; CHECK: @__ferry_parallel(i32 4,
define ptx_kernel void @asks(ptr %launch, i64 %asked) "ferry-prepared" "nvvm.maxntid"="128" {
  %threads = trunc i64 %asked to i32
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 %threads, ptr @empty)
  ret void
}

; CHECK: @asks_two({{.*}}) #[[FREE]]
; CHECK: @__ferry_parallel(i32 0,
define ptx_kernel void @asks_two(ptr %launch, i64 %asked) "ferry-prepared" "nvvm.maxntid"="128" {
  %threads = trunc i64 %asked to i32
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 %threads, ptr @empty)
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 512, ptr @empty)
  ret void
}

; CHECK: @asks_for_limit({{.*}}) #[[RAISED:[0-9]+]]
; CHECK: @__ferry_parallel(i32 0,
define ptx_kernel void @asks_for_limit(ptr %launch, i64 %asked) "ferry-prepared" "nvvm.maxntid"="128" {
  %threads = trunc i64 %asked to i32
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 512, ptr @empty)
  call i32 @omp_get_thread_limit()
  ret void
}

; CHECK: @from_memory({{.*}}) #[[USUAL:[0-9]+]]
; CHECK: @__ferry_parallel(i32 0,
define ptx_kernel void @from_memory(ptr %launch, i64 %asked) "ferry-prepared" "nvvm.maxntid"="128" {
  %threads = trunc i64 %asked to i32
  %loaded = load i32, ptr %launch
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 %loaded, ptr @empty)
  ret void
}

define internal void @empty(ptr %id, ptr %bound) "ferry-prepared" {
  ret void
}

; CHECK-DAG: attributes #[[FREE]] = { "ferry-prepared" }
; CHECK-DAG: attributes #[[RAISED]] = { "ferry-prepared" "nvvm.maxntid"="512" }
; CHECK-DAG: attributes #[[USUAL]] = { "ferry-prepared" "nvvm.maxntid"="128" }
declare void @__ferry_parallel(...)
declare i32 @omp_get_thread_limit()
