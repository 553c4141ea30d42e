using LinearAlgebra
using Base.Cartesian
struct Table <: AbstractMatrix{Int} end
Base.size(::Table) = (3, 4)
Base.getindex(t::Table, i::Int, j::Int) = (@boundscheck checkbounds(t, i, j); 10i + j)
struct Waves <: AbstractVector{Complex{Int}} end
Base.size(::Waves) = (3,)
Base.getindex(w::Waves, i::Int) = (@boundscheck checkbounds(w, i); Complex(i, 2i))
@enum Colour red green = 4 blue
@enum Side::UInt8 begin
    left = 1
    right
end
function unrolled(a, b)
    x_0 = a
    @nexprs 3 d -> x_d = x_{d - 1} * b + d
    @nextract 2 y d -> x_d + 1
    (@ntuple 3 x), (@ncall 2 max 0 y), (@nall 2 d -> y_d > 0), @nany 2 d -> y_d > 5
end
function nested(A)
    total = 0
    @nloops 2 i A d -> (j_d = i_d) begin
        total = 3total % 1001 + @nref 2 A j
    end
    total
end
@generated function staged(t::NTuple{N,T}) where {N,T}
    last = N - 1
    quote
        $(Expr(:meta, :inline))
        total = zero($T)
        @nexprs $last d -> total += d * t[d + 1]
        total
    end
end
@generated widths(x, rest...) = sizeof(x) + length(rest)
# cases
Table()'[a, b], transpose(Table())[5], size(Table()')
Waves()'[1, a], transpose(Waves())[b], size(Waves()')
reshape(Table(), 2, :)[b, a], size(reshape(Table(), :, 2, 2)), vec(Table())[7]
reshape(Table(), a, 6)[1, 2]
(P = PermutedDimsArray(reshape(Table(), 2, 3, 2), (2, 3, 1)); (P[b, a, 2], P[8], size(P)))
dot((a, b), (2, 0.5)), dot(Waves(), Waves()), (a, 1) ⋅ (b, 1), tr(view(Table(), :, 2:4))
~norm((3f0 * a, 4f0 * b)), norm((1f30 * a, 1f30)), norm((1f-30 * b, 0f0)) * 1f30
~norm((a, b), 1), norm((a, b), Inf), norm((a, b), 3), norm(Waves())
(bc = Base.broadcasted(+, Table(), Base.broadcasted(*, a, 1:3)); (bc[CartesianIndex(b, 2)], size(bc), length(bc)))
first((1:3) .+ a), ifelse.((a, b) .> 0, (1, 2), 0), max.((a, b)..., (0, 9))
Int(Colour(a + b)), Colour(4) == green, blue > green, Integer(right), left isa Side
unrolled(a, b)
nested(Table())
staged((a, b, 3)), widths(a, 1f0, 0x1), widemul(Int32(a), typemax(Int32)), GC.@preserve a b
