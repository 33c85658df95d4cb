; RUN: %opt -disable-auto-upgrade-debug-info -disable-verify -passes=ferry-debug_scopes,verify %s \
; RUN:   | FileCheck %s
; CHECK: define void @main() !dbg [[MAIN:![0-9]+]]
; CHECK-NEXT: call void @work(), !dbg [[IN_BLOCK:![0-9]+]]
; CHECK-NEXT: call void @work(), !dbg [[INLINED:![0-9]+]]
; CHECK-NEXT: ret void, !dbg [[STRAY:![0-9]+]]
; CHECK-DAG: [[IN_BLOCK]] = !DILocation(line: 2, scope: [[BLOCK:![0-9]+]])
; CHECK-DAG: [[BLOCK]] = distinct !DILexicalBlock
; CHECK-DAG: [[INLINED]] = !DILocation(line: 3, scope: {{.*}}, inlinedAt:
; CHECK-DAG: [[STRAY]] = !DILocation(line: 4, column: 7, scope: [[MAIN]])
define void @main() !dbg !3 {
  call void @work(), !dbg !6
  call void @work(), !dbg !DILocation(line: 3, scope: !4, inlinedAt: !6)
  ret void, !dbg !DILocation(line: 4, column: 7, scope: !4)
}

declare void @work()

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)
!2 = !DIFile(filename: "main.c", directory: "/")
!3 = distinct !DISubprogram(type: !DISubroutineType(types: !{}), name: "main", file: !2, spFlags: DISPFlagDefinition, unit: !1)
!4 = distinct !DISubprogram(type: !DISubroutineType(types: !{}), name: "task", file: !2, spFlags: DISPFlagDefinition, unit: !1)
!5 = distinct !DILexicalBlock(scope: !3, file: !2, line: 2)
!6 = !DILocation(line: 2, scope: !5)
