using KernelAbstractions

# Reverses each run of eight elements.
@kernel function reverse_runs!(data)
    i, t = @index(Global), @index(Local)
    tile = @localmem eltype(data) (8,)
    tile[t] = data[i]
    @synchronize
    data[i] = tile[9 - t]
end
