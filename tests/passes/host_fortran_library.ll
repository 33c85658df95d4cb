; RUN: %opt -passes=ferry-host_fortran_library,ferry-host_fortran_library %s | FileCheck %s
; RUN: sed s/_FortranAStopStatement/_FortranASize/ %s | %opt -passes=ferry-host_fortran_library | FileCheck %s --check-prefix=NONE
target triple = "x86_64-pc-linux-gnu"

; CHECK: @__ferry_fortran_library.table = private constant {{.*}} [ptr @_FortranAStopStatement, {{.*}} @_FortranAioEndIoStatement]
; CHECK: @__ferry_fortran_library = weak constant {{.*}} i32 4096, {{.*}} section "{{.*}}_entries"
; CHECK-NOT: private constant [{{.*}} x ptr]
; NONE-NOT: @__ferry_fortran_library
declare void @_FortranAStopStatement(i32, i1, i1)
!llvm.ident = !{!0}
!0 = !{!"flang version 22.1.0"}
