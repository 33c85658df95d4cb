! RUN: %fc --check %s -o %t
! RUN: not %check %t 2>&1 | %findings
! RUN: %check %t fixed 2>&1 | count 0
! RUN: %fc --check -O2 %s -o %t && %check %t fixed 2>&1 | count 0
program mistakes
  implicit none
  integer :: a(100), i, total
  real, allocatable :: v(:)
  logical :: fixed

  fixed = command_argument_count() > 0
  a = 0
  !$omp target data map(to: a)
  !$omp target teams distribute parallel do
  do i = 1, 100
    a(i) = i
  end do
  !$omp target update from(a) if(fixed)
  ! CHECK: error[stale-host-read]: {{.*}}fortran.f90:[[@LINE+1]]: the host reads {{.*}}a
  total = a(7)
  !$omp end target data

  allocate(v(50), source=1.0)
  !$omp target enter data map(to: v)
  v(3) = 5
  !$omp target update to(v) if(fixed)
  !$omp target map(tofrom: total)
  ! CHECK: error[stale-device-read]: {{.*}}fortran.f90:[[@LINE+1]]: the kernel reads
  total = total + int(v(3))
  !$omp end target
  !$omp target exit data map(delete: v)
  deallocate(v)
  if (fixed .and. total /= 12) stop 1
end program
