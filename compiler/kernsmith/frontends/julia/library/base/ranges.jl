# Ranges of integers.

abstract type AbstractRange{T} <: AbstractArray{T,1} end
abstract type OrdinalRange{T,S} <: AbstractRange{T} end
abstract type AbstractUnitRange{T} <: OrdinalRange{T,T} end

struct Colon <: Function end
const var":" = Colon()

struct OneTo{T<:Integer} <: AbstractUnitRange{T}
    stop::T
    OneTo{T}(stop) where {T} = new{T}(max(zero(T), convert(T, stop)))
end
OneTo(stop::T) where {T<:Integer} = OneTo{T}(stop)
__one_to(extent::T) where {T} = __new(OneTo{T}, extent)

struct UnitRange{T<:Real} <: AbstractUnitRange{T}
    start::T
    stop::T
    UnitRange{T}(start, stop) where {T<:BitInteger} = new{T}(start, stop >= start ? convert(T, stop) : convert(T, start) - one(T))
end
UnitRange(start::Integer, stop::Integer) = UnitRange{promote_typeof(start, stop)}(start, stop)

struct StepRange{T,S} <: OrdinalRange{T,S}
    start::T
    step::S
    stop::T
    function StepRange{T,S}(start::T, step::S, stop::T) where {T<:BitInteger,S<:BitInteger}
        __has_step(step)
        rising = step > 0
        (rising ? stop < start : stop > start) && return new{T,S}(start, step, rising ? start - one(T) : start + one(T))
        slack = (unsigned(rising ? stop - start : start - stop) % __magnitude(step)) % T
        new{T,S}(start, step, rising ? stop - slack : stop + slack)
    end
end
StepRange(start::T, step::S, stop::T) where {T,S} = StepRange{T,S}(start, step, stop)
__has_step(step) = __check("kernel-exception", "ArgumentError: a range's step cannot be zero", step != 0)
function __stepped(start, step, stop, Range)
    T = promote_typeof(start, step, stop)
    Range(convert(T, start), step, convert(T, stop))
end

(::Colon)(start::BitInteger, stop::BitInteger) = UnitRange(start, stop)
(::Colon)(start::BitInteger, step::BitInteger, stop::BitInteger) = __stepped(start, step, stop, StepRange)
(::Colon)(args::Real...) = __unsupported("ranges of anything but integers")

first(range::OneTo{T}) where {T} = one(T)
first(range::Union{UnitRange,StepRange}) = range.start
last(range::Union{OneTo,UnitRange,StepRange}) = range.stop
step(::AbstractUnitRange{T}) where {T} = one(T)
step(range::StepRange) = range.step
isempty(range::OrdinalRange) = step(range) > 0 ? first(range) > last(range) : first(range) < last(range)
__as_length(n) = sizeof(n) < 8 ? n % Int : n
length(range::OneTo) = __as_length(range.stop)
length(range::UnitRange) = __as_length(last(range)) - __as_length(first(range)) + true
function length(range::StepRange)
    span = unsigned(step(range) > 0 ? last(range) - first(range) : first(range) - last(range))
    count = (span ÷ __magnitude(step(range))) % typeof(__as_length(first(range))) + true
    ifelse(isempty(range), zero(count), count)
end
size(range::AbstractRange) = (length(range),)
IndexStyle(::Type{<:AbstractRange}) = IndexLinear()

function getindex(range::OrdinalRange{T}, i::Integer) where {T}
    @boundscheck __check_bounds(i % Int - 1, length(range) % Int)
    (first(range) + (i - one(i)) * step(range)) % T
end
@propagate_inbounds function getindex(range::AbstractUnitRange, part::AbstractUnitRange)
    @boundscheck checkbounds(range, part)
    first(range) + first(part) - 1:first(range) + last(part) - 1
end
iterate(range::OrdinalRange) = isempty(range) ? nothing : (first(range), first(range))
function iterate(range::OrdinalRange{T}, i) where {T}
    next = (i + step(range)) % T
    i == last(range) ? nothing : (next, next)
end
in(x::Integer, range::AbstractUnitRange) = (first(range) <= x) & (x <= last(range))
reverse(range::OrdinalRange{<:Signed}) = last(range):-step(range):first(range)
==(a::AbstractUnitRange, b::AbstractUnitRange) = (isempty(a) & isempty(b)) | ((first(a) == first(b)) & (last(a) == last(b)))

function range(start::Integer, stop::Union{Integer,Nothing} = nothing; length = nothing, step = nothing)
    (stop === nothing) == (length === nothing) && return __unsupported("`range` with these arguments")
    last = stop === nothing ? start + something(step, true) * (length - one(length)) : stop
    step === nothing ? (start:last) : (start:step:last)
end
