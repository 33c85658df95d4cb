program main
  use omp_lib
  use physics
  use totals
  implicit none
  integer :: i
  call fill_table(10)
  factor = 2
  !$omp target update to(factor)
  !$omp target teams distribute parallel do
  do i = 1, 10
    if (.not. omp_is_initial_device()) table(i) = scaled(table(i), 3) + weights(mod(i, 2) + 1)
  end do
  print '(a, i0)', 'total: ', nint(total_of(table))
end program
