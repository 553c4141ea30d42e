dot(a::Number, b::Number) = conj(a) * b
dot(a::Tuple, b::Tuple) = (__same_axes(length(a) == length(b)); reduce(+, map(dot, a, b)))
function dot(a::AbstractArray{<:Number}, b::AbstractArray{<:Number})
    __same_axes(length(a) == length(b))
    total = dot(zero(eltype(a)), zero(eltype(b)))
    for (x, y) in zip(a, b)
        total += dot(x, y)
    end
    total
end
const ⋅ = dot
function cross end
const × = cross
function det end
function diag end
function normalize end
tr(A::AbstractMatrix) = (__same_axes(size(A, 1) == size(A, 2)); sum(i -> A[i, i], axes(A, 1); init = zero(eltype(A))))

norm(x::Number) = abs(float(x))
function norm(items::Union{Tuple,AbstractArray})
    plain = sqrt(sum(x -> abs2(float(x)), items; init = abs2(float(zero(eltype(items))))))
    (isnan(plain) || sqrt(floatmin(plain)) < plain < Inf32) && return plain
    # The squares overflowed or vanished.
    scale = maximum(norm, items; init = zero(plain))
    iszero(scale) || isinf(scale) ? scale : scale * sqrt(sum(x -> abs2(x / scale), items))
end
function norm(items::Union{Tuple,AbstractArray}, p::Real)
    p == 2 && return norm(items)
    p == 1 && return sum(norm, items)
    isinf(p) && return p > 0 ? maximum(norm, items) : minimum(norm, items)
    power = oftype(norm(first(items)), p)
    p == 0 ? oftype(power, count(!iszero, items)) : sum(x -> norm(x)^power, items)^inv(power)
end
