! PRINT, WRITE, STOP and ERROR STOP in kernels.
! REQUIRES: grid
! UNSUPPORTED: no-libm
! RUN: %fc -O2 %s -o %t
! RUN: %if !own-runner %{ %run %t print %t.data 2> %t.errors | FileCheck %s %}
! RUN: %if !own-runner %{ FileCheck %s --check-prefix=ERRORS < %t.errors %}
! RUN: %if !own-runner %{ sh -c '%run %t code %t.data; echo status $?' 2>&1 | FileCheck %s --check-prefix=CODE %}
! RUN: %if !own-runner %{ sh -c '%run %t text %t.data; echo status $?' 2>&1 | FileCheck %s --check-prefix=TEXT %}
! RUN: %if !own-runner %{ sh -c '%run %t plain %t.data; echo status $?' 2>&1 | FileCheck %s --check-prefix=PLAIN %}
! RUN: %if !own-runner %{ not --crash %run %t mod %t.data 2>&1 | FileCheck %s --check-prefix=MOD %}
program print_and_stop
  use iso_fortran_env, only: error_unit
  use omp_lib
  implicit none
  character(200) :: mode, path
  integer :: i, j, unit, row(300), seen(200)
  real :: zero

  call get_command_argument(1, mode)
  call get_command_argument(2, path)
  zero = 0

  ! CHECK: before
  ! CHECK-NEXT: on the host: F 1.5 (1.,2.)
  ! CHECK-NEXT: one line  12
  ! CHECK-NEXT: after
  ! ERRORS: complaint 3
  print *, 'before'
  !$omp target
  print *, 'on the host:', omp_is_initial_device(), 1.5d0, (1., 2.)
  write (*, '(a)', advance='no') 'one line'
  print '(i4)', 12
  write (error_unit, *) 'complaint', 3
  flush (error_unit)
  !$omp end target
  print *, 'after'

  ! CODE: ERROR STOP: code 7
  ! CODE-NOT: IEEE
  ! CODE: status 7
  ! TEXT: ERROR STOP: negative density
  ! TEXT: status 1
  ! PLAIN-NOT: STOP
  ! PLAIN: status 0
  !$omp target teams distribute parallel do map(to: mode, zero)
  do i = 1, 200
    if (mode == 'code' .and. i > 20) error stop 7
    if (mode == 'text' .and. i == 150) error stop 'negative density'
    if (mode == 'plain') stop 0, quiet=.true.
    ! MOD: the second argument of MOD or MODULO is zero at {{.*}}print_and_stop.f90:[[# @LINE + 1]]
    if (mode == 'mod') print *, modulo(1., zero)
  end do
  if (mode /= 'print') stop 9

  ! Each record is longer than a slot of the mailbox, and stays whole.
  open (newunit=unit, file=path, status='replace')
  !$omp target teams distribute parallel do private(j)
  do i = 1, size(seen)
    write (unit, '(*(i4))') (i, j = 1, 4), spread(i, 1, 296)
  end do
  rewind (unit)
  seen = 0
  do i = 1, size(seen)
    read (unit, *) row
    if (all(row == row(1))) seen(row(1)) = 1
  end do
  close (unit, status='delete')
  if (any(seen /= 1)) stop 1

  open (newunit=unit, file=path, form='unformatted', access='direct', recl=8)
  !$omp target parallel do
  do i = 1, 40
    write (unit, rec=i) i, -i
  end do
  read (unit, rec=33) row(:2)
  if (any(row(:2) /= [33, -33])) stop 2
end program
