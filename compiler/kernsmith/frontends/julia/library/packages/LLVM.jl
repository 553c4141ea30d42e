module Interop
export assume
assume(::Bool) = nothing
end
