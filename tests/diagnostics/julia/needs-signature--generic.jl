@kernel function work!(x)  # HERE
    x[@index(Global)] = 1
end
