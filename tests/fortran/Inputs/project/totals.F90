module totals
  implicit none
  integer :: start = START
contains
  real(8) function total_of(x) result(total)
    real(8), intent(in) :: x(:)
    integer :: i
    total = start
    !$omp target teams distribute parallel do reduction(+: total) map(present, alloc: x)
    do i = 1, size(x)
      total = total + x(i)
    end do
  end function
end module
