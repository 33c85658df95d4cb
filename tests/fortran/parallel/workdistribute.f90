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
  call conclude()
contains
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
