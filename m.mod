!mod$ v1 sum:0ff3f525c665c431
module m
contains
function f(x) result(r)
integer(4),allocatable,optional,volatile::x(:)
integer(4)::r
end
end
