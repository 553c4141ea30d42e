struct Squares <: AbstractVector{Int}
    count::Int
end
Base.size(s::Squares) = (s.count,)
Base.getindex(s::Squares, i::Int) = (@boundscheck checkbounds(s, i); i^2)
struct Table <: AbstractMatrix{Int} end
Base.size(::Table) = (3, 4)
Base.getindex(t::Table, i::Int, j::Int) = (@boundscheck checkbounds(t, i, j); 10i + j)
function digest(items)
    total = 0
    for item in items
        total = 7total + sum(Tuple(item))
    end
    total
end
# cases
(10, 20, 30)[a]
(1, 2.5, Int32(3))[b]
(t = (a, b, 7); (t[end], t[2:3], reverse(t)))
(t = (a, b, 7); (first(t), last(t), length(t), Base.front(t), t == (1, 1, 7)))
Base.setindex((1, 2, 3), 9, a)
map(+, (a, b), (1, 2)), ntuple(i -> i * a, Val(3))
sum((a, b, 0.5)), prod((Int8(a), Int8(100))), maximum((a, b)), minimum(abs, (a, b)), reduce(-, (a, b, 1))
sum((a > 0, b > 0)), sum((Int32(a),)), prod(()), count(isodd, (a, b)), foldl(*, (a, b); init = 0.5)
any(>(2), (a, b)), all(isodd, (a, b)), a in (1, 2), b ∉ 1:3, (a, b) < (1, 3)
(a, b) .+ 1, abs.((a, b)) .* (2, 3), (a, b) .^ 2
@. (a, b) * 2 + max(a, (1, 3))
(n = (x = a, y = 0.5); (; x, y) = n; (x, y, n[1], n[:y], haskey(n, :z), merge(n, (x = b,)).x))
(p = a => b; (x, y) = p; (p.first, y))
length(a:b), first(a:b), last(a:b), isempty(a:b), last(a:b:10), length(a:b:10)
(a:10)[b], (a:2:20)[b]
sum(i^2 for i in 1:a; init = 0), sum(a:b), maximum(i * b for i in (a, 2)), sum(i for i in 1:9 if i > a)
digest(enumerate(a:b)), digest(zip(1:a, (5, 6, 7))), digest(reverse(a:b))
(I = CartesianIndex(a, b); (I + oneunit(I), 2I - I, I[2]))
CartesianIndices((3, 4))[a + 2b]
CartesianIndices((2:3, 1:2:7))[b, a]
LinearIndices((3, 4))[a, b], LinearIndices((3, 4))[CartesianIndex(2, 2)]
digest(CartesianIndices((a, b))), digest(CartesianIndex(0, a):CartesianIndex(1, b)), CartesianIndex(a, b) in CartesianIndices((2, 3))
(s = Squares(4); (s[a], s[end], s[CartesianIndex(2)], s[2, 1], length(s)))
sum(Squares(abs(a))), digest(Squares(3)), checkbounds(Bool, Squares(3), a)
(t = Table(); (t[a + 2b], t[end, 1], t[2, end], t[end], size(t, 3)))
Table()[a, b], Table()[a, b, 1], ndims(Table())
digest(eachindex(Table())), sum(Table()), last(axes(Table(), 2))
(v = view(Table(), 2:3, b); (v[1], v[end], length(v), sum(v)))
(v = @view Table()[:, 2:end]; (v[a, 1], v[4], size(v)))
(v = view(view(Table(), :, 1:2:4), b, :); (v[2], size(v)))
findfirst(>(a), (1, 3, 2)), findlast(<(b), Squares(4)), findfirst(==(10a + b), Table()), findfirst((a > 0, b > 1))
findmax((a, b, 1)), findmin(abs, (a, b)), argmax(Squares(abs(b))), argmin((1.0 * a, a == 2 ? NaN : 0.0, 1.0 * b))
findmin(Table()), findmax((1.0 * a, b == 1 ? NaN : 0.0))
searchsortedfirst(Squares(5), a * b), searchsortedlast(Squares(5), a * b), get(Squares(3), a, -1), get((7, 8), b, 0)
digest(pairs((a, b))), digest(Iterators.product(1:a, (b, 2))), digest(Iterators.reverse(1:a)), digest(Iterators.filter(isodd, a:9))
digest(range(a, 7)), digest(range(a, 7; step = b)), digest(range(a; length = 3)), digest(range(a; step = b, length = 2))
mapreduce(*, +, (a, b), (3, 4)), circshift((1, 2, 3), a), sum(selectdim(Table(), 2, abs(b))), rem(7.0 * a, 2.0 * b, RoundNearest)
