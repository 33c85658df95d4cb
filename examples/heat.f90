! Steady heat flow in a square plate, by Jacobi's iteration on a device.
!
!   ferry fc -O3 examples/heat.f90 -o heat && ./heat [POINTS_ON_A_SIDE]
program heat
  use, intrinsic :: iso_fortran_env, only: real64
  use omp_lib
  implicit none
  real(real64), parameter :: tolerance = 1e-9_real64
  real(real64), allocatable :: plate(:, :), next(:, :), exact(:, :)
  real(real64) :: change
  integer :: n, i, j, sweeps

  n = points_on_a_side()
  allocate(exact(0:n + 1, 0:n + 1))
  ! This temperature is the mean of its four neighbours', so it is the answer for its own edges.
  exact(:, :) = reshape([((real(i * j, real64) / (n + 1)**2, i = 0, n + 1), j = 0, n + 1)], shape(exact))
  plate = exact
  plate(1:n, 1:n) = 0
  next = plate

  ! Both arrays stay on the device for all the sweeps, and only `change` comes back from each.
  sweeps = 0
  !$omp target data map(tofrom: plate) map(to: next)
  do
    call sweep(plate, next, change)
    call sweep(next, plate, change)
    sweeps = sweeps + 2
    if (change < tolerance) exit
  end do
  !$omp end target data

  print '(i0, a, i0, a, i0)', sweeps, ' sweeps on device ', omp_get_default_device(), ' of ', &
    omp_get_num_devices()
  if (maxval(abs(plate - exact)) > n**2 * tolerance) error stop 'The answer is wrong.'
  print '(a)', 'The answer is right.'

contains

  subroutine sweep(old, new, largest_change)
    real(real64), intent(in) :: old(0:, 0:)
    real(real64), intent(inout) :: new(0:, 0:)
    real(real64), intent(out) :: largest_change
    integer :: i, j

    largest_change = 0
    !$omp target teams distribute parallel do collapse(2) reduction(max: largest_change)
    do j = 1, ubound(old, 2) - 1
      do i = 1, ubound(old, 1) - 1
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) / 4
        largest_change = max(largest_change, abs(new(i, j) - old(i, j)))
      end do
    end do
  end subroutine

  integer function points_on_a_side() result(points)
    character(16) :: argument
    points = 100
    if (command_argument_count() == 0) return
    call get_command_argument(1, argument)
    read (argument, *) points
  end function
end program
