! Array statements that OpenMP 6.0 shares among the teams.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O2 -fopenmp-version=60 -J%t.modules -I%S/../Inputs %s -o %t && %run %t
include 'verdict.inc'

program statements
  use verdict
  implicit none
  real(8) :: x(300), y(300), grid(20, 15)
  integer :: i
  x = [(i, i = 1, 300)]
  y = 2
  call update(x, y, grid, 300, 20)
  call check(all(y == 3 * x + 2), 'one statement')
  call check(all(grid == 14), 'a statement that needs the one before')
  call scalar_parts(x, y, 300)
  call conclude()
contains
  subroutine scalar_parts(x, y, n)
    integer :: n
    real(8) :: x(n), y(n), total, factor
    y = 0
    factor = 1
    !$omp target teams workdistribute map(from: total)
    y = x + 1
    total = sum(y)
    y(1) = total
    !$omp end target teams workdistribute
    call check(total == n * (n + 3) / 2 .and. y(1) == total, 'scalar statements')
    !$omp target teams workdistribute
    y = 2 * x
    x = x * y(2)
    !$omp end target teams workdistribute
    call check(x(3) == 12, 'an element that the region has set')
    !$omp target data map(factor)
    !$omp target map(factor)
    factor = 5
    !$omp end target
    !$omp target teams workdistribute map(factor)
    y = factor
    !$omp end target teams workdistribute
    !$omp target teams workdistribute map(to: factor)
    x = factor
    !$omp end target teams workdistribute
    !$omp end target data
    call check(all(y == 5), 'a scalar that the device has set')
    call check(all(x == 5), 'the same, mapped only to the device')
  end subroutine

  subroutine update(x, y, grid, n, rows)
    integer :: n, rows
    real(8) :: x(n), y(n), grid(rows, n / rows)
    !$omp target teams workdistribute
    y = 3 * x + y
    !$omp end target teams workdistribute
    !$omp target teams workdistribute
    grid = 7
    grid = 2 * grid
    !$omp end target teams workdistribute
  end subroutine
end program
