! Each rank sends an array that a kernel has filled to the next, from device memory.
module ranks
  use mpi
  implicit none
  integer :: rank, rank_count
end module

program ring
  use ranks
  implicit none
  integer, allocatable :: sent(:), received(:)
  integer :: i, error, before, total
  call mpi_init(error)
  call mpi_comm_rank(MPI_COMM_WORLD, rank, error)
  call mpi_comm_size(MPI_COMM_WORLD, rank_count, error)
  before = modulo(rank - 1, rank_count)
  allocate(sent(100), received(100), source=0)

  !$omp target data map(alloc: sent) map(from: received)
  !$omp target teams distribute parallel do
  do i = 1, 100
    sent(i) = 1000 * rank + i
  end do
  !$omp target data use_device_addr(sent, received)
  call mpi_sendrecv(sent, 100, MPI_INTEGER, modulo(rank + 1, rank_count), 0, &
                    received, 100, MPI_INTEGER, before, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  !$omp end target data
  !$omp end target data

  total = merge(1, 0, all(received == [(1000 * before + i, i = 1, 100)]) .and. all(sent == 0))
  call mpi_allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (rank == 0) print '(i0, a)', total, ' ranks are right'
  call mpi_finalize(error)
end program
