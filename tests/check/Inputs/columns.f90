! Smooths each column of a field through a work array, and counts the columns by their sums.
program columns
  use omp_lib
  implicit none
  integer, parameter :: height = 8, width = 40
  real(8) :: field(height, width), work(height), column_sum, total
  integer :: counts(0:2), i, k
  logical :: on_host
  field = reshape([(i, i = 1, height * width)], shape(field))
  counts = 0
  total = 0

  !$omp target teams distribute parallel do private(work, column_sum) reduction(+: total)
  do i = 1, width
    work = field(:, i)
    do k = 2, height - 1
      field(k, i) = (work(k - 1) + work(k + 1)) / 2
    end do
    column_sum = sum(field(:, i))
    total = total + column_sum
    !$omp atomic
    counts(mod(nint(column_sum), 3)) = counts(mod(nint(column_sum), 3)) + 1
  end do

  !$omp target parallel num_threads(height) private(k) map(alloc: work) map(from: on_host)
  k = omp_get_thread_num() + 1
  work(k) = field(k, 1)
  !$omp barrier
  field(k, 1) = work(height + 1 - k)
  if (k == 1) on_host = omp_is_initial_device()
  !$omp end target parallel

  if (on_host .or. sum(counts) /= width .or. total /= sum(field) .or. field(1, 1) /= height) error stop 1
end program
