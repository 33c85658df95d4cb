; RUN: %opt -passes=ferry-construct_places %s | FileCheck %s
; Another compiler's module is left alone:
; RUN: sed s/^source_filename.*// %s | %opt -passes=ferry-construct_places | not grep '";/home'
source_filename = "FIRModule"

%ident = type { i32, i32, i32, i32, ptr }
@nowhere = private constant [23 x i8] c";unknown;unknown;0;0;;\00"
@launch = private constant %ident { i32 0, i32 2, i32 0, i32 22, ptr @nowhere }
@line_only = private constant [22 x i8] c";FIRModule;step;5;8;;\00"
@region = private constant %ident { i32 0, i32 2, i32 0, i32 21, ptr @line_only }

; CHECK: [[DATA_TEXT:@[0-9]+]] = {{.*}} c";/home/solver.f90;solver::step;5;8;;\00"
; CHECK: [[DATA:@[0-9]+]] = {{.*}} i32 36, ptr [[DATA_TEXT]] }
; CHECK: [[KERNEL_TEXT:@[0-9]+]] = {{.*}} c";/home/solver.f90;solver::step;6;9;;\00"
; CHECK: [[KERNEL:@[0-9]+]] = {{.*}} ptr [[KERNEL_TEXT]] }
define void @_QMsolverPstep() !dbg !3 {
  ; CHECK: call void @__tgt_target_data_begin_mapper(ptr [[DATA]])
  call void @__tgt_target_data_begin_mapper(ptr @region), !dbg !DILocation(line: 5, column: 8, scope: !3)
  ; CHECK: call void @__tgt_target_kernel(ptr [[KERNEL]])
  call void @__tgt_target_kernel(ptr @launch), !dbg !DILocation(line: 6, column: 9, scope: !3)
  ; CHECK: call void @__tgt_target_data_end_mapper(ptr [[DATA]])
  call void @__tgt_target_data_end_mapper(ptr @region), !dbg !DILocation(line: 14, column: 8, scope: !3)
  ; A call with no line:
  ; CHECK: call void @__tgt_target_kernel(ptr @launch)
  call void @__tgt_target_kernel(ptr @launch)
  ret void
}

declare void @__tgt_target_data_begin_mapper(ptr)
declare void @__tgt_target_data_end_mapper(ptr)
declare void @__tgt_target_kernel(ptr)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !2, emissionKind: NoDebug)
!2 = !DIFile(filename: "solver.f90", directory: "/home")
!3 = distinct !DISubprogram(type: !DISubroutineType(types: !{}), name: "step", file: !2, spFlags: DISPFlagDefinition, unit: !1)
