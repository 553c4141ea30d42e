abstract type Shape end
struct Square{T} <: Shape
    side::T
end
struct Ring{T<:Real} <: Shape
    inner::T
    outer::T
    Ring(inner::T, outer::T) where {T} = new{T}(min(inner, outer), max(inner, outer))
end
Ring(outer) = Ring(zero(outer), outer)
struct Loose
    weight
    scale::Float32
    limit::Union{Nothing,Int}
end
mutable struct Counter
    total::Int
    calls::Int32
end
Base.@kwdef struct Settings{T}
    gain::T = 2
    shift::Int = gain + 1
end
struct Dual{T} <: Number
    value::T
    slope::T
end
Base.:+(a::Dual, b::Dual) = Dual(a.value + b.value, a.slope + b.slope)
import Base: *
*(a::Dual, b::Dual) = Dual(a.value * b.value, a.value * b.slope + a.slope * b.value)
Base.convert(::Type{Dual{T}}, x::Real) where {T} = Dual{T}(x, 0)
Base.promote_rule(::Type{Dual{T}}, ::Type{<:Real}) where {T} = Dual{T}
struct Scale
    by::Int
end
(scale::Scale)(x) = scale.by * x
struct Countdown
    from::Int
end
Base.iterate(c::Countdown, n = c.from) = n > 0 ? (n, n - 1) : nothing

area(s::Square) = s.side^2
area(r::Ring{T}) where {T} = T(3) * (r.outer^2 - r.inner^2)
area(::Shape) = -1
kind(x) = 0
kind(x::Real) = 1
kind(x::Integer) = 2
kind(x::Union{Int32,Float32}) = 3
kind(x::Int32) = 4
kind(x::T, y::T) where {T} = 5
kind(x, y) = 6
kind(x::Int, rest::Float64...) = 7
kind(::Type{T}) where {T<:Signed} = 8
kind(::Val{N}) where {N} = 100 + N
kind(::NTuple{N,T}) where {N,T<:AbstractFloat} = 10N
kind(::Square{<:Integer}) = 9
blend(a, b = 2a, c = b + 1; weight = 1, extra...) = weight * (a + 10b + 100c) + length(extra)
function bump!(counter, by)
    counter.total += by
    counter.calls += 1
    counter
end
function accumulator(start)
    total = start
    step -> total += step
end
function applied_twice(f, x)
    f(f(x))
end
function shared(a)
    x = 0
    add(n) = (x += n)
    add(n, m) = add(n * m)
    add(a); add(2, 0.25)
    x
end
function late(a)
    peek = () -> y
    y = a
    first = peek()
    y += 1
    first, peek()
end
function per_step(n)
    total = 0
    for i in 1:n
        total += applied_twice(x -> x + i, 0)
    end
    total
end
depth(::Tuple{}) = 0
depth(t::Tuple) = 1 + depth(Base.tail(t))
power(x, n) = n == 0 ? one(x) : x * power(x, n - 1)
for (name, op) in ((:plus, :+), (:minus, :-))
    @eval $name(x, y) = $op(x, y)
end
module Physics
export energy
const MASS = 2^3
energy(v) = MASS * v^2 ÷ 2
module Units
import ..Physics: MASS
const Length = Float32
heavy() = MASS
end
end
using .Physics
const U = Physics.Units
const WEIGHTS = ntuple(i -> i^2, 12)
const LOW, HIGH = -1, 3
const Pairwise{T} = Tuple{T,T}
# cases
area(Square(a)), area(Ring(a, b)), area(Ring(Float32(b))), area(Square{Float32}(a))
area(a > 0 ? Square(a) : Ring(1.0 * b))
kind(nothing), kind(0.5), kind(0x1), kind(Int32(a)), kind(1f0), kind(a)
kind(0x1, 0x2), kind(a, 0x2), kind(a, 1.0, 2.0), kind(Int8), kind(Val(3)), kind((1.0, 2.0))
kind(Square(a)), kind(Square(0.5)), kind(a > 0 ? a : 0.5)
blend(a), blend(a, b), blend(a; weight = b), blend(a, b, 0, weight = 2, other = 1)
(weight = b; blend(a; weight, (x = 1, y = 2)...))
(l = Loose(a, b, a > 0 ? a : nothing); (l.weight, l.scale, l.limit))
(c = Counter(0, 0); for i in 1:a; bump!(c, i); end; (c.total, c.calls))
(s = Settings(gain = a); (s.gain, s.shift, Settings{Float32}(shift = b).gain))
(d = Dual(a, 1); r = d * d + 3 * d; (r.value, r.slope))
Scale(a)(b), map(Scale(2), (a, b))
sum(Countdown(a); init = 0), (x = 0; for n in Countdown(b); x = 10x + n; end; x)
(f = accumulator(a); f(1); f(b))
(f = accumulator(a); g = accumulator(b); f(1) + g(2) + f(3))
shared(a)
late(a)
per_step(a)
applied_twice(b) do x; x * a; end
(abs ∘ -)(a, b), a |> abs2, (==(a))(b), (!iseven)(a)
depth((a, b, 0.5)), power(a, 5), plus(a, b), minus(a, b)
energy(a), U.Length(b), U.heavy(), clamp(a, LOW, HIGH), (a, b) isa Pairwise
WEIGHTS[a + 5b]
(r = Ref(a); r[] += b; r[])
Square(a) === Square(b), Square(a) == Square(a), typeof(a) === Int, Square{Int} <: Shape, a isa Union{Int8,Int}
sizeof(Ring{Int32}), isbitstype(Loose), fieldcount(Loose), eltype((1f0, 2f0)) === Float32
