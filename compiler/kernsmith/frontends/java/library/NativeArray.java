// `@Storage` gives the number of axes, their order in memory, and the numbers in an element.
@Storage("1 C 1")
@HostMembers("getSegment getSegmentWithHeader toHeapArray fromArray fromElements fromSegment concat")
final class $Name {
    @Primitive("flat") private native $T[] data();

    $T get(int index) { return data()[index]; }
    void set(int index, $T value) { data()[index] = value; }
    int getSize() { return data().length; }
    void init($T value) {
        for (int i = 0; i < getSize(); i++) set(i, value);
    }
$if(primitive){
    void clear() { init(($T) 0); }
}$
$if(half){
    Half2 getHalf2(int index) { return new Half2(get(index), get(index + 1)); }
    void setHalf2(int index, Half2 pair) { set(index, pair.getX()); set(index + 1, pair.getY()); }
}$
$if(Byte){
    HalfFloat getHalfFloat(int index) {
        if (index % 2 != 0) throw new IllegalArgumentException();
        return new HalfFloat((short) (get(index) & 0xff | get(index + 1) << 8));
    }
}$
}
