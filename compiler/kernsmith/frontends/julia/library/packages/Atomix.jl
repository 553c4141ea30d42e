struct IndexableRef{A,I}
    data::A
    indices::I
end
@propagate_inbounds __place(ref::IndexableRef) = __address(ref.data, ref.indices...)
@propagate_inbounds get(ref::IndexableRef) = __atomic_load(__place(ref))
@propagate_inbounds set!(ref::IndexableRef, x) = (__atomic_swap(__place(ref), x); nothing)
@propagate_inbounds swap!(ref::IndexableRef, x) = __atomic_swap(__place(ref), x)
@propagate_inbounds modify!(ref::IndexableRef, op, x) = __atomic_modify(__place(ref), op, x)
@propagate_inbounds replace!(ref::IndexableRef, expected, x) = __atomic_replace(__place(ref), expected => x)
