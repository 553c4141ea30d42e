# A work-item's place in the launch, for the vendors' packages and for KernelAbstractions' macros.

__triple(T, what, start) = (x = (__query(what, 0) + start) % T, y = (__query(what, 1) + start) % T, z = (__query(what, 2) + start) % T)
__global_size(axis) = __query(:group_count, axis) * __query(:local_size, axis)
__global_sizes(T) = (x = __global_size(0) % T, y = __global_size(1) % T, z = __global_size(2) % T)
__local_linear() = __query(:local_id, 0) + __query(:local_size, 0) * (__query(:local_id, 1) + __query(:local_size, 1) * __query(:local_id, 2))
__group_length() = __query(:local_size, 0) * __query(:local_size, 1) * __query(:local_size, 2)

# A barrier that also counts the work-items whose `flag` is set.
function __barrier_count(flag)
    tally = pointer(__local_array(Int32, 1))
    __barrier()
    __local_linear() == 0 && __store(tally, Int32(0))
    __barrier()
    flag != 0 && __atomic(:add, tally, Int32(1))
    __barrier()
    __load(tally)
end
__barrier_all(flag) = oftype(flag, __barrier_count(flag == 0) == 0)
__barrier_any(flag) = oftype(flag, __barrier_count(flag) != 0)

# AMDGPU.jl clears local memory unless told not to.
__amd_static_array(T, dims, zeroed, offset) = __cleared(__local_array(T, dims), zeroed)
__amd_dynamic_array(T, dims, zeroed, offset) = __cleared(@inbounds(__dynamic_local_array(T, dims, offset)), zeroed)
function __cleared(A, zeroed)
    zeroed || return A
    for i in __local_linear() + 1:__group_length():length(A)
        @inbounds A[i] = zero(eltype(A))
    end
    __barrier()
    A
end

# The hidden argument of a `@kernel`. `Group` is its group size, or `nothing` if the launch decides.
# Axes past the third fold into z; unless the size is fixed, a group is one work-item deep along them.
struct KernelContext{N,Group}
    ndrange::NTuple{N,Int}
end
__ndrange(context::KernelContext) = context.ndrange
__group_size(::KernelContext{N,Group}) where {N,Group} =
    Group === nothing ? ntuple(axis -> axis <= 3 ? __query(:local_size, axis - 1) : 1, N) : Group
__group_counts(context) = map((n, size) -> __div(n + size - 1, size), context.ndrange, __group_size(context))

function __unfolded(what, extents)
    length(extents) <= 3 && return ntuple(axis -> __query(what, axis - 1) + 1, length(extents))
    folded = __subscripts(map(__one_to, __slice(extents, 3, length(extents))), __query(what, 2))
    (__query(what, 0) + 1, __query(what, 1) + 1, folded...)
end
__local_ntuple(context) = __unfolded(:local_id, __group_size(context))
__group_ntuple(context) = __unfolded(:group_id, __group_counts(context))
function __global_ntuple(context::KernelContext{N}) where {N}
    N <= 3 && return __unfolded(:global_id, context.ndrange)
    map((group, size, item) -> (group - 1) * size + item, __group_ntuple(context), __group_size(context), __local_ntuple(context))
end
__in_order(extents, I) = __offset(map(__one_to, extents), I) + 1
__local_linear(context) = __in_order(__group_size(context), __local_ntuple(context))
__group_linear(context) = __in_order(__group_counts(context), __group_ntuple(context))
__global_linear(context) = __in_order(context.ndrange, __global_ntuple(context))
__skip_if_spare(context) = __continue_if(__fold(&, true, map(<=, __global_ntuple(context), context.ndrange)))
