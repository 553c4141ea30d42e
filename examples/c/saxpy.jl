function saxpy!(y, a, x)
    i = get_global_id()
    if i <= length(y)
        y[i] += a * x[i]
    end
    return
end
