! REQUIRES: fortran
! RUN: %fc %instrumented -O0
! RUN: not %check %t 2>&1 | %findings
! RUN: %fc %instrumented -O2
! RUN: not %check %t 2>&1 | %findings
! RUN: %fc %instrumented -O0 -DFIXED
! RUN: %check %t 2>&1 | count 0
! RUN: %fc %instrumented -O2 -DFIXED
! RUN: %check %t 2>&1 | count 0
#ifdef FIXED
#define IF_FIXED(clause) clause
#else
#define IF_FIXED(clause)
#endif
program races
  use omp_lib
  implicit none
  integer, parameter :: n = 1000
  real(8), allocatable :: a(:, :)
  real(8) :: total, scratch, row(4)
  integer :: i, j, bins(0:3)
  logical :: on_host
  allocate(a(4, n))

  ! CHECK: error[data-race]: {{.*}}.F90:[[@LINE+5]]: iteration 1 writes scratch, which iteration 0 reads
  ! CHECK-NEXT: read by iteration 0 at {{.*}}.F90:[[@LINE+5]]
  ! CHECK: fix: add private(scratch)
  !$omp target teams distribute parallel do map(from: a) IF_FIXED(private(scratch))
  do i = 1, n
    scratch = i
    a(:, i) = scratch
  end do

  total = 0
  ! CHECK: error[data-race]: {{.*}}.F90:[[@LINE+5]]: iteration 1 reads total, which iteration 0 writes
  ! CHECK: fix: add reduction(+: total), with the update's own operator, or put `!$omp atomic`
  !$omp target teams distribute parallel do collapse(2) map(total) IF_FIXED(reduction(+: total))
  do i = 1, n
    do j = 1, 4
      total = total + a(j, i)
    end do
  end do

  bins = 0
  ! CHECK: error[data-race]: {{.*}}.F90:[[@LINE+6]]: iteration 4 reads bins(1), which iteration 0 writes
  !$omp target teams distribute parallel do
  do i = 1, n
#ifdef FIXED
    !$omp atomic
#endif
    bins(mod(i, 4)) = bins(mod(i, 4)) + 1
  end do

  ! CHECK: error[data-race]: {{.*}}.F90:[[@LINE+6]]: iteration 0 within iteration 1 of the distribute loop writes row(1)
  ! CHECK: fix: add private(row)
  !$omp target teams distribute map(alloc: row) IF_FIXED(private(row))
  do i = 1, n
    !$omp parallel do
    do j = 1, 4
      row(j) = a(j, i)
    end do
    a(1, i) = row(1) + row(4)
  end do

  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target
#ifdef FIXED
  if (on_host .or. total /= 2 * n * (n + 1) .or. any(bins /= n / 4) .or. a(1, 7) /= 14) error stop 1
#endif
end program
