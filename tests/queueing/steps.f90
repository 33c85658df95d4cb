! Time loops in Fortran are queued: the driver's double logs no wait between their launches.
! REQUIRES: cuda-toolkit, fortran, since-22
! RUN: ferry fc --for=sm_90 -O2 %s -o %t.double
! RUN: %with-cuda-double CUDA_DOUBLE_LOG=1 %t.double unchecked > %t.log 2>&1
! RUN: sed -n '/start/,/chain/p' %t.log | FileCheck %s --implicit-check-not=cuStreamSynchronize
! RUN: %fc -O2 %s -o %t && %run %t
!
! CHECK: start
! CHECK-COUNT-6: cuLaunchKernel
! CHECK-NEXT: cuStreamSynchronize
! CHECK-NEXT: assumed shape
! CHECK-COUNT-3: cuLaunchKernel
! CHECK-NEXT: cuStreamSynchronize
! CHECK-NEXT: data region
! CHECK-COUNT-3: cuLaunchKernel
! CHECK-NEXT: cuStreamSynchronize
! CHECK-NEXT: module
! CHECK-COUNT-3: cuLaunchKernel
! CHECK-NEXT: cuStreamSynchronize
! CHECK-NEXT: component
! CHECK-COUNT-3: cuLaunchKernel
module fields
  implicit none
  integer, parameter :: n = 32
  real(8), allocatable :: u(:, :), v(:, :)
  type grid
    real(8), allocatable :: cells(:)
  end type
contains
  subroutine say(text)
    character(*) :: text
    print *, text
    flush(6)
  end subroutine

  subroutine relax(to, from, step)
    real(8) :: to(:, :), from(:, :)
    integer :: step, i, j
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, n
      do i = 1, n
        to(i, j) = from(i, j) + step
      end do
    end do
  end subroutine

  subroutine scale(x, count, factor)
    integer :: count, i
    real(8) :: x(count), factor
    !$omp target data map(x)
    !$omp target teams distribute parallel do
    do i = 1, count
      x(i) = x(i) * factor
    end do
    !$omp end target data
  end subroutine
end module

program steps
  use fields
  implicit none
  type(grid) :: g
  integer :: step, i
  allocate(u(n, n), v(n, n), g%cells(n), source=0d0)
  !$omp target data map(u, v, g%cells)
  call say('start')
  do step = 1, 3
    call relax(v, u, step)
    call relax(u, v, step)
  end do
  call say('assumed shape')
  do step = 1, 3
    call scale(u, n * n, 2d0)
  end do
  call say('data region')
  do step = 1, 3
    !$omp target teams distribute parallel do
    do i = 1, n
      u(i, 1) = u(i, 1) + step
    end do
  end do
  call say('module')
  do step = 1, 3
    !$omp target teams distribute parallel do
    do i = 1, n
      g%cells(i) = g%cells(i) + step
    end do
  end do
  call say('component')
  do step = 1, 3
    !$omp target teams distribute parallel do nowait depend(inout: v)
    do i = 1, n
      v(i, 1) = v(i, 1) + step
    end do
  end do
  !$omp taskwait
  call say('chain')
  !$omp end target data
  if (command_argument_count() > 0) stop
  if (any(u(:, 1) /= 102) .or. any(u(:, 2:) /= 96) .or. any(g%cells /= 6)) stop 1
  if (any(v(:, 1) /= 15)) stop 2
end program
