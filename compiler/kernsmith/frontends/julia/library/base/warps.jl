# A warp is 32 consecutive work-items. Lanes count from 0 here.

__lane() = __local_linear() % UInt32 & 0x1f
__shuffled(mask, x::Union{Int32,UInt32,Float32}, lane) = reinterpret(typeof(x), __warp_shuffle(mask % UInt32, reinterpret(UInt32, x), lane))
__shuffled(mask, x::Union{Bool,Int8,UInt8,Int16,UInt16}, lane) = __shuffled(mask, x % UInt32, lane) % typeof(x)
__shuffled(mask, x::Float16, lane) = reinterpret(Float16, __shuffled(mask, __bits(x), lane))
function __shuffled(mask, x::Union{Int64,UInt64,Float64}, lane)
    bits = reinterpret(UInt64, x)
    reinterpret(typeof(x), UInt64(__shuffled(mask, (bits >> 32) % UInt32, lane)) << 32 | __shuffled(mask, bits % UInt32, lane))
end
__shuffled(mask, z::Complex, lane) = Complex(__shuffled(mask, z.re, lane), __shuffled(mask, z.im, lane))
__shuffled(mask, x, lane) = __unsupported("shuffling a `{}`", x)

# The warp is cut into segments of `width` lanes. A lane whose source lies beyond its segment keeps its own value.
__segment_start(width) = __lane() & ~(width % UInt32 - 0x1)
__segment_end(width) = __lane() | (width % UInt32 - 0x1)
__shuffle_from(mask, x, lane, width) = __shuffled(mask, x, __segment_start(width) | (lane % UInt32 & (width % UInt32 - 0x1)))
__shuffle_within(mask, x, lane, width) = __shuffled(mask, x, ifelse(lane <= __segment_end(width), lane, __lane()))
__shuffle_down(mask, x, delta, width) = __shuffle_within(mask, x, __lane() + (delta % UInt32 & 0x1f), width)
__shuffle_xor(mask, x, bits, width) = __shuffle_within(mask, x, __lane() ⊻ (bits % UInt32 & 0x1f), width)
function __shuffle_up(mask, x, delta, width)
    step = delta % UInt32 & 0x1f
    __shuffled(mask, x, ifelse(__lane() >= __segment_start(width) + step, __lane() - step, __lane()))
end
__ballot(mask, flag::Bool) = __warp_ballot(mask % UInt32, flag)
