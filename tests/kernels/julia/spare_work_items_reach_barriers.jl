#| signature: ["DeviceVector{Int64}", "DeviceVector{Int64}", "DeviceVector{Int64}"]
#| size: [11]
#| local: [4]
#| args: [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], [0, 0, 0], [2]]
#| expect: {"1": [20, 52, 60]}
@kernel function sums!(@Const(x), out, rounds)
    i, t, group = @index(Global), @index(Local), @index(Group)
    tile = @localmem Int @groupsize()[1]
    present = min(@groupsize()[1], @ndrange()[1] - (group - 1) * @groupsize()[1])
    for _ in 1:rounds[1]
        tile[t] = x[i]
        half = @groupsize()[1] ÷ 2
        while half > 0
            @synchronize
            if t <= half && t + half <= present
                tile[t] += tile[t + half]
            end
            half ÷= 2
        end
        t == 1 && (out[group] += tile[1])
        @synchronize
    end
end
