; RUN: %opt -passes=ferry-task_reduction_sizes %s | FileCheck %s
%item = type { ptr, ptr, i64, ptr, ptr, ptr, i32 }

; CHECK: store i64 80, ptr %section_size
; CHECK: store i64 4, ptr %scalar_size
define void @taskgroup() {
  %items = alloca [2 x %item]
  %section = getelementptr [2 x %item], ptr %items, i64 0, i64 0
  %section_size = getelementptr %item, ptr %section, i32 0, i32 2
  store i64 4, ptr %section_size
  %section_combiner = getelementptr %item, ptr %section, i32 0, i32 5
  store ptr @combine_section, ptr %section_combiner
  %scalar = getelementptr [2 x %item], ptr %items, i64 0, i64 1
  %scalar_size = getelementptr %item, ptr %scalar, i32 0, i32 2
  store i64 4, ptr %scalar_size
  %scalar_combiner = getelementptr %item, ptr %scalar, i32 0, i32 5
  store ptr @combine_scalar, ptr %scalar_combiner
  call ptr @__kmpc_taskred_init(i32 0, i32 2, ptr %items)
  ret void
}

define void @combine_section(ptr %out, ptr %in) {
  %end = getelementptr i32, ptr %out, i64 20
  %is_empty = icmp eq ptr %out, %end
  ret void
}

define void @combine_scalar(ptr %out, ptr %in) {
  %part = getelementptr i8, ptr %out, i64 20
  ret void
}

declare ptr @__kmpc_taskred_init(i32, i32, ptr)
