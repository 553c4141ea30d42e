#| signature: ["DeviceArray{Int64,4}"]
#| size: [1, 2, 1, 3]
#| local: [1, 2, 1, 2]
#| args: [[[[[0, 0, 0]], [[0, 0, 0]]]]]
#| expect: {"0": [[[[1111, 3132, 5213]], [[2121, 4142, 6223]]]]}
@kernel function places!(A)
    I = @index(Global, Cartesian)
    A[I] = 1000 * @index(Global, Linear) + 100 * @index(Group, Linear) + 10 * @index(Local, Linear) + I[4]
end
