for (name, primitive) in ((:erf, :__erf), (:erfc, :__erfc), (:gamma, :__tgamma), (:lgamma, :__lgamma))
    @eval $name(x::MachineReal) = $primitive(float(x))
end
