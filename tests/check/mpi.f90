! REQUIRES: mpich
! RUN: env MPICH_FC=ferry-fc mpifort.mpich --check %s -o %t
! RUN: not env UCX_TLS=self,sm %check %t 2>&1 | %findings
! RUN: env UCX_TLS=self,sm %check %t fixed 2>&1 | count 0
program halo
  use mpi
  implicit none
  real(8) :: a(4, 4), total
  integer :: request, failure
  logical :: fixed

  fixed = command_argument_count() > 0
  call mpi_init(failure)
  a = 0
  !$omp target data map(to: a)
  !$omp target
  a(:, 2) = 1
  a(:, 4) = 2
  !$omp end target
  !$omp target update from(a(:, 2)) if(fixed)
  call mpi_irecv(a(1, 4), 4, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_SELF, request, failure)
  ! CHECK: error[stale-host-read]: {{.*}}.f90:[[@LINE+1]]: MPI_Send reads a(1,2),
  call mpi_send(a(1, 2), 4, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_SELF, failure)
  call mpi_wait(request, MPI_STATUS_IGNORE, failure)
  !$omp target update to(a(:, 4)) if(fixed)
  !$omp target map(from: total)
  ! CHECK: error[stale-device-read]: {{.*}}.f90:[[@LINE+2]]: the kernel reads a(3,4),
  ! CHECK: written by the host at {{.*}}.f90:[[@LINE-4]]
  total = a(3, 4)
  !$omp end target
  ! A row goes by way of a contiguous copy.
  ! CHECK: error[stale-host-read]: {{.*}}.f90:[[@LINE+1]]: MPI_Allreduce reads a(2,2),
  call mpi_allreduce(MPI_IN_PLACE, a(2, 1:2), 2, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_SELF, failure)
  !$omp end target data
  call mpi_finalize(failure)
  if (fixed .and. total /= 1) stop 1
end program
