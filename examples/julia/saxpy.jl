using KernelAbstractions

@kernel function saxpy!(y, a, @Const(x))
    i = @index(Global)
    y[i] += a * x[i]
end
