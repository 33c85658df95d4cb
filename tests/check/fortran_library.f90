! What flang leaves to its library, which depends on the level of optimization.
! RUN: %fc --check -O0 %s -o %t
! RUN: not %check %t 2>&1 | %findings
! RUN: %check %t fixed 2>&1 | count 0
! RUN: %fc --check -O2 %s -o %t
! RUN: not %check %t 2>&1 | %findings
! RUN: %check %t fixed 2>&1 | count 0
program library
  implicit none
  real(8), allocatable :: a(:, :), b(:, :)
  real(8), volatile :: sink
  logical :: fixed, chosen(4, 4)
  character(400) :: line
  integer :: place(2)

  fixed = command_argument_count() > 0
  allocate(a(4, 4), b(4, 4), source=1d0)
  !$omp target enter data map(to: a)

  a = 2
  call send
  !$omp target map(from: b)
  ! CHECK: error[stale-device-read]: {{.*}}.f90:[[@LINE+1]]: the kernel reads a(1,1),
  b = a
  !$omp end target

  call random_number(a(2, :))
  call send
  !$omp target map(tofrom: b)
  ! CHECK: error[stale-device-read]: {{.*}}.f90:[[@LINE+1]]: the kernel reads a(2,1),
  b(1, 1) = sum(a(2, :))
  !$omp end target

  line = '7 8'
  read(line, *) a(1, 1), a(3:3, 3)
  call send
  !$omp target map(tofrom: b)
  ! CHECK: error[stale-device-read]: {{.*}}.f90:[[@LINE+1]]: the kernel reads a(1,1),
  b(1, 1) = a(1, 1)
  ! CHECK: error[stale-device-read]: {{.*}}.f90:[[@LINE+1]]: the kernel reads a(3,3),
  b(2, 1) = a(3, 3)
  !$omp end target

  !$omp target update to(a)
  !$omp target
  a(2, 3:4) = -1
  !$omp end target
  chosen = .true.
  chosen(2, :) = .false.
  sink = sum(a, mask=chosen) + maxval(a(1:3:2, :))
  call overwrite(a(2, 4:1:-3))
  sink = a(2, 4)
  !$omp target update from(a(2, 3)) if(fixed)
  ! CHECK: error[stale-host-read]: {{.*}}.f90:[[@LINE+1]]: the host reads a(2,3),
  b = a
  ! CHECK: error[stale-host-read]: {{.*}}.f90:[[@LINE+1]]: the host reads a(2,3),
  write(line, *) a(2, :)
  ! CHECK: error[stale-host-read]: {{.*}}.f90:[[@LINE+1]]: the host reads a(2,3),
  sink = norm2(a)
  ! CHECK: error[stale-host-read]: {{.*}}.f90:[[@LINE+1]]: the host reads a(2,3),
  place = minloc(a)
  sink = place(1)
  ! CHECK: error[stale-host-read]: {{.*}}.f90:[[#]]: the host reads a(2,3),
  b = matmul(b, a)
  call use_third(a(2, :))
  !$omp target exit data map(delete: a)

  !$omp target map(from: a)
  a(:, 1:3) = 1
  if (fixed) a(:, 4) = 1
  !$omp end target
  call partly_undefined
  call unallocated_components
contains
  subroutine send
    !$omp target update to(a) if(fixed)
  end subroutine

  subroutine overwrite(row)
    real(8) :: row(2)
    row = 2
  end subroutine

  subroutine use_third(row)
    real(8) :: row(4)
    sink = row(1)
    ! CHECK: error[stale-host-read]: {{.*}}.f90:[[#]]: the host reads a(2,3),
    sink = row(3)
  end subroutine

  subroutine partly_undefined
    ! CHECK: error[uninitialized-read]: {{.*}}.f90:[[@LINE+1]]: the host reads a(1,4),
    sink = sum(a)
  end subroutine

  ! The kernel leaves bounds in their descriptors, which the host copies but does not use.
  subroutine unallocated_components
    type inner
      real, allocatable :: values(:)
    end type
    type outer
      type(inner), allocatable :: parts(:)
    end type
    type(outer) :: whole
    allocate(whole%parts(2))
    !$omp target map(to: whole)
    allocate(whole%parts(2)%values(4:9))
    deallocate(whole%parts(2)%values)
    !$omp end target
    if (allocated(whole%parts(2)%values)) stop 1
  end subroutine
end program
