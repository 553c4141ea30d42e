#| signature: ["DeviceVector{Int32}", "DeviceVector{UInt64}", "DeviceVector{Float32}", "DeviceMatrix{Float64}", "DeviceVector{ComplexF32}"]
#| size: [40]
#| local: [16]
#| args: [[0, 0, 0, 0, 1, 0, 0], [0, 255, 0, 99], [0, 0, 1], [[0, 0]], [[0, 0]]]
#| expect: {"0": [40, -820, -40, 1, 1024, 1, 40], "1": [2199023255550, 0, 40, 1], "2": [20.0, 40, 7], "3": [[-40.0, 205]], "4": [[40.0, -80]]}
using KernelAbstractions: @kernel, @index, @atomic, @atomicswap, @atomicreplace

@kernel function tally!(ints, wide, singles, doubles, waves)
    i = @index(Global)
    after = @atomic ints[1] += 1
    @atomic ints[2] -= i
    @atomic min(ints[3], -i)
    (@atomicreplace ints[4] 0 => 1).success && @atomic ints[6] += 1
    i <= 10 && @atomic ints[5] *= 2
    @atomic ints[end] max after
    @atomic wide[1] |= 1 << i
    @atomic wide[2] &= ~(UInt64(1) << (i % 8))
    @atomic :acquire_release wide[3] ⊻= i
    @atomic wide[4] min i
    @atomic singles[1] += 0.5f0
    @atomic singles[2] max i
    @atomicswap singles[3] = 7
    @atomic doubles[1, 1] -= 1
    @atomic doubles[1, 2] += i / 4
    @atomic waves[1] += 1 - 2im
end
