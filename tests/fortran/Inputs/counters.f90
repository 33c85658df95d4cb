! A module that scalars.f90 knows only by its module file.
module counters
  integer :: on_device, only_on_host
  complex(8) :: turn_on_device
  !$omp declare target(on_device, turn_on_device)
end module
