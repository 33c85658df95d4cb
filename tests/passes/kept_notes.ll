; RUN: %opt -passes=ferry-kept_notes,globaldce %s | FileCheck %s --implicit-check-not=@other
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @ferry_fortran_notes = {{.*}}, section "ferry_fortran_notes", align 1
; CHECK: @llvm.used = {{.*}} [ptr @ferry_fortran_notes]
@ferry_fortran_notes = private constant [4 x i8] c"\00x\00\00"
@other = private constant [4 x i8] c"\00x\00\00"
