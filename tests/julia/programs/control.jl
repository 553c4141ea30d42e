function collatz(n)
    steps = 0
    while n > 1
        n = iseven(n) ? n ÷ 2 : 3n + 1
        steps += 1
    end
    steps
end
function nest(a, b)
    total = 0
    for i in 1:a, j in i:b
        j == 3 && continue
        i + j > 6 && break
        total += 10i + j
        i = 100
    end
    total
end
function first_square_over(limit)
    for k in 1:10
        k^2 > limit && return k
    end
end
function count_steps(range)
    n = 0
    for _ in range
        n += 1
    end
    n
end
function to_the_top(from)
    n = 0
    for i in from:typemax(from)
        n += 1
    end
    n
end
function strided(a, step, b)
    total = zero(a)
    for i in a:step:b
        total = total * 3 + i
    end
    total
end
function jumps(n)
    total = 0
    @label again
    total += n
    n -= 1
    n > 0 && @goto again
    total
end
function maybe_set(a)
    if a > 0
        x = a
    end
    x
end
function carried(n)
    local previous
    total = 0
    for i in 1:n
        i > 1 && (total += previous * i)
        previous = i
    end
    total
end
function fresh_each_time(n)
    for i in 1:n
        i < 3 && (seen = i)
        i == n && return seen
    end
    0
end
function typed(a)::Float32
    x::Int8 = a
    x += 126
    x
end
function drifting(n)
    x = 0
    for i in 1:n
        x = i == 2 ? x / 2 : i == 4 ? Float32(x) : x + 1
    end
    x
end
function shadows(a)
    x = 1
    y = let x = x + a, z
        z = 2x
        x += z
    end
    for x in 1:2
        y += x
    end
    x, y
end
function checked(a)
    @assert a != 2 "two"
    a < 0 && throw(DomainError(a, "negative: $a"))
    a == 5 && error("five")
    a
end
function swaps(a, b)
    for _ in 1:a
        a, b = b, a + b
    end
    (x, (y, z)), rest... = (a, (b, 1)), 2, 3
    x, y, z, rest
end
# cases
collatz(a + 7b)
nest(a, b)
first_square_over(30a)
count_steps(a:b), count_steps(a:2:9), count_steps(b:-1:a), count_steps(Base.OneTo(a))
to_the_top(typemax(Int) - abs(b)), to_the_top(Int8(a)), to_the_top(UInt8(250 + b))
strided(a, b, 9), strided(Int32(9), -b, a)
strided(b, a, 7)
strided(typemax(Int) - 5, b, typemax(Int) - (b < 0 ? 9 : 0))
strided(UInt32(3), UInt32(abs(b)), 12), strided(Int32(a), Int32(b), Int32(8))
jumps(a)
maybe_set(a)
carried(a)
fresh_each_time(a)
typed(a)
drifting(a)
shadows(a)
checked(a)
swaps(a, b)
0 < a < b <= 3, a < 0 || b, !(a > 0 && b > 1)
if a > 1; 1.5 elseif a < 0; Int32(2) end
(x = a; x += (x = 3); x)
(r = a > 0 ? a : nothing; isnothing(r) ? -1 : r + 1)
(r = a > 0 ? a : nothing; r + 1)
(r = a > 1 ? 1.5f0 : a > 0 ? nothing : a; r isa Real ? r * 2 : something(r, b))
(r = a > 0 ? Int32(a) : a; r::Int32)
ifelse(a > 0, a, 0.5) + b
-2^2 + 2a^2 - a ÷ 2b + 1 << 2 * 3
