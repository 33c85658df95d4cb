! RUN: %fc --check -cpp -O0 %s -o %t && not %check %t 2>&1 | %findings
! RUN: %fc --check -cpp -O2 %s -o %t && not %check %t 2>&1 | %findings
! RUN: %fc --check -cpp -O2 -DFIXED %s -o %t && %check %t 2>&1 | count 0
program lost
  implicit none
  integer :: i, j, found, own, scratch, a(8)
  real(8) :: total, scale
  complex(8) :: z, wide_scratch
  logical :: done

  found = 0
#ifdef FIXED
  !$omp target teams distribute parallel do map(tofrom: found)
#else
  !$omp target teams distribute parallel do
#endif
  do i = 1, 100
    if (i == 70) found = i
  end do
  ! CHECK: error[lost-write]: {{.*}}.f90:[[@LINE+3]]: the host reads found,
  ! CHECK-NEXT: firstprivate in the kernel at {{.*}}.f90:[[@LINE-6]]
  ! CHECK: fix: give that construct map(tofrom: found)
  call expect(found == 70)

  call add_up(total)
  ! CHECK: error[lost-write]: {{.*}}.f90:[[@LINE+1]]: the host reads total,
  call expect(total == 100)

  z = 0
  scale = 1
#ifdef FIXED
  !$omp target map(tofrom: z, scale)
#else
  !$omp target
#endif
  z = (1, 2)
  scale = 2
  !$omp end target
  ! CHECK: error[lost-write]: {{.*}}.f90:[[@LINE+1]]: the host reads z,
  call expect(z == (1, 2))
  ! CHECK: error[lost-write]: {{.*}}.f90:[[@LINE+1]]: the kernel reads scale,
  !$omp target teams distribute parallel do
  do i = 1, 8
    a(i) = int(scale)
  end do

  done = .false.
#ifdef FIXED
  !$omp target nowait map(tofrom: done)
#else
  !$omp target nowait
#endif
  done = .true.
  !$omp end target
  !$omp taskwait
  ! CHECK: error[lost-write]: {{.*}}.f90:[[@LINE+1]]: the host reads done,
  call expect(done)

  ! These are right as they stand.
  own = 1
  i = 5
  do j = 1, 2
    !$omp target firstprivate(own)
    own = 2
    scratch = j
    wide_scratch = scratch
    a(1) = int(wide_scratch)
    !$omp parallel do
    do i = 2, 8
      a(i) = i
    end do
    !$omp end target
  end do
  scratch = 0
  if (own + i + scratch + a(1) /= 8) stop 2
  ! CHECK: the check found 5 errors
contains
  subroutine expect(holds)
    logical, value :: holds
    if (.not. holds) print *, 'wrong'
  end subroutine

  subroutine add_up(total)
    real(8) :: total
    integer :: k
    total = 0
#ifdef FIXED
    !$omp target map(tofrom: total)
#else
    !$omp target
#endif
    !$omp parallel do reduction(+: total)
    do k = 1, 100
      total = total + 1
    end do
    !$omp end target
  end subroutine
end program
