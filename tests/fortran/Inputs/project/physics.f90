module physics
  implicit none
  real(8), parameter :: weights(3) = [1, 2, 3]
  real(8) :: factor = 1
  real(8), allocatable :: table(:)
  !$omp declare target(factor)
  interface
    module subroutine fill_table(n)
      integer, intent(in) :: n
    end subroutine
  end interface
contains
  real(8) function scaled(x, which)
    !$omp declare target
    real(8), intent(in) :: x
    integer, intent(in) :: which
    scaled = factor * weights(which) * x
  end function
end module

submodule (physics) physics_tables
contains
  module procedure fill_table
    integer :: i
    allocate(table(n))
    !$omp target enter data map(alloc: table)
    !$omp target teams distribute parallel do
    do i = 1, n
      table(i) = i
    end do
  end procedure
end submodule
