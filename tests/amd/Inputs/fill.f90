program fill
  implicit none
  integer :: i, values(100)
  !$omp target teams distribute parallel do map(from: values)
  do i = 1, 100
    values(i) = i
  end do
  if (sum(values) /= 5050) error stop
end program
