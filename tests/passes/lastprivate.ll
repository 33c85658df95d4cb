; RUN: %opt -passes=ferry-lastprivate %s | FileCheck %s --implicit-check-not=_lastprivates --implicit-check-not=inttoptr

; CHECK: @__omp_offloading_1_2_f_l10_lastprivates = weak_odr protected constant { i64, i64, i64 } { i64 1, i64 0, i64 0 }

; CHECK: [[FROM:%[0-9]+]] = inttoptr i64 %x to ptr
; CHECK-NEXT: load i32, ptr [[FROM]]
; CHECK: end:
; CHECK: [[TO:%[0-9]+]] = inttoptr i64 %x to ptr
; CHECK: store i32 {{.*}}, ptr [[TO]]
define void @__omp_offloading_1_2_f_l10(ptr %environment, i64 %x) !dbg !10 {
  %copy = alloca i64
  %private = alloca i32
  store i64 %x, ptr %copy
  br label %loop
loop:
  %again = call i1 @body(ptr %private)
  br i1 %again, label %loop, label %end, !llvm.loop !11
end:
  %last = load i32, ptr %private
  store i32 %last, ptr %copy
  ret void
}

; The simd directive is not part of the target directive.
define void @__omp_offloading_1_2_f_l20(ptr %environment, i64 %x) !dbg !20 {
  %copy = alloca i64
  %private = alloca i32
  store i64 %x, ptr %copy
  br label %loop
loop:
  %again = call i1 @body(ptr %private)
  br i1 %again, label %loop, label %end, !llvm.loop !21
end:
  %last = load i32, ptr %private
  store i32 %last, ptr %copy
  ret void
}

; A macro has put a plain loop on the line of the directive.
define void @__omp_offloading_1_2_f_l30(ptr %environment, i64 %x) !dbg !30 {
  %copy = alloca i64
  %private = alloca i32
  store i64 %x, ptr %copy
  br label %loop
loop:
  %again = call i1 @body(ptr %private)
  br i1 %again, label %loop, label %end, !llvm.loop !31
end:
  %last = load i32, ptr %private
  store i32 %last, ptr %copy
  ret void
}

declare i1 @body(ptr)

!llvm.module.flags = !{!0, !1}
!llvm.dbg.cu = !{!2}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, emissionKind: NoDebug)
!3 = !DIFile(filename: "a.c", directory: "")
!4 = !{!"llvm.loop.vectorize.enable", i1 true}
!5 = !DISubroutineType(types: !{})
!10 = distinct !DISubprogram(name: "f", file: !3, line: 10, type: !5, spFlags: DISPFlagDefinition, unit: !2)
!11 = distinct !{!11, !DILocation(line: 10, scope: !10), !4}
!20 = distinct !DISubprogram(name: "f", file: !3, line: 20, type: !5, spFlags: DISPFlagDefinition, unit: !2)
!21 = distinct !{!21, !DILocation(line: 21, scope: !20), !4}
!30 = distinct !DISubprogram(name: "f", file: !3, line: 30, type: !5, spFlags: DISPFlagDefinition, unit: !2)
!31 = distinct !{!31, !DILocation(line: 30, scope: !30)}
