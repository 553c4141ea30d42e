#| signature: ["oneDeviceArray{Float32,2,1}"]
function paint!(pixels)
    x, y = get_global_id(1), get_global_id(2)
    @inbounds pixels[x][y] = 1f0  # HERE
    return nothing
end
