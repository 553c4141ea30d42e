# Prints the tree that Julia's own parser gives for each file named, one line a file.
# Line numbers, the text of strings and the blocks that wrap a lone expression are left out.
const WRAPPED = (:(=), :->, :elseif, :kw)

show_tree(x::Symbol) = string(x)
show_tree(x::AbstractString) = "<text>"
show_tree(x::Char) = "<char>"
show_tree(x::Bool) = string(x)
show_tree(x::Integer) = "$(x isa Signed ? 'i' : 'u')$(8sizeof(x)):$(BigInt(x))"
show_tree(x::Float32) = "f32:$(reinterpret(UInt32, x))"
show_tree(x::Float64) = "f64:$(reinterpret(UInt64, x))"
show_tree(x::QuoteNode) = "(quote $(show_tree(x.value)))"
show_tree(x::GlobalRef) = string(x.name)

statements(x::Expr) = [arg for arg in x.args if !(arg isa LineNumberNode || arg === nothing)]
flattened(args) = reduce(vcat, [Meta.isexpr(a, :toplevel) ? flattened(statements(a)) : Any[a] for a in args]; init = [])
unwrapped(x) = Meta.isexpr(x, :block) && length(statements(x)) == 1 ? unwrapped(statements(x)[1]) : x

function show_tree(x::Expr)
    args = flattened(statements(x))
    x.head in WRAPPED && (args = map(unwrapped, args))
    if x.head === :macrocall && args[1] isa GlobalRef
        args[1].name === Symbol("@doc") && return "(doc $(join(map(show_tree, args[2:end]), ' ')))"
        return args[1].name === Symbol("@cmd") ? "<command>" : "<bigint>"
    end
    x.head === :string && (args = filter(arg -> !(arg isa String), args); isempty(args)) && return "<text>"
    x.head in (:ncat, :typed_ncat) && return "<ncat>"
    x.head === :. && length(args) == 1 && Base.isoperator(Symbol(args[1])) && return ".$(args[1])"
    "(" * join([x.head === :toplevel ? "block" : string(x.head); map(show_tree, args)], ' ') * ")"
end

for path in ARGS
    println(show_tree(Meta.parseall(read(path, String))))
end
