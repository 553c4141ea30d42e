// The members are static here because the object holds nothing; Java lets a kernel reach them through it.
@AllFields
final class KernelContext {
$for(x 0, y 1, z 2){
    @Primitive("launch global_id $Y") static final Integer globalId$X;
    @Primitive("launch local_id $Y") static final Integer localId$X;
    @Primitive("launch group_id $Y") static final Integer groupId$X;
}$
$for(X 0, Y 1, Z 2){
    @Primitive("launch global_size $Y") static final Integer globalGroupSize$X;
    @Primitive("launch local_size $Y") static final Integer localGroupSize$X;
}$

    @Primitive("barrier") static native void localBarrier();
    @Primitive("barrier") static native void globalBarrier();

    @Primitive("local_array i8") static native byte[] allocateByteLocalArray(int size);
    @Primitive("local_array i32") static native int[] allocateIntLocalArray(int size);
    @Primitive("local_array i64") static native long[] allocateLongLocalArray(int size);
    @Primitive("local_array f16") static native HalfFloat[] allocateHalfFloatLocalArray(int size);
    @Primitive("local_array f32") static native float[] allocateFloatLocalArray(int size);
    @Primitive("local_array f64") static native double[] allocateDoubleLocalArray(int size);

$for(IntArray int, LongArray long, FloatArray float, DoubleArray double){
    @Indexed @Primitive("atomic add") static native void atomicAdd($Y[] array, int index, $Y value);
    static void atomicAdd($X array, int index, $Y value) { atomicAdd(array.data(), index, value); }
}$

    // A swizzle flips low bits of an index by its row, so that a column is spread over the memory's banks.
    private static int swizzled(int index, int from, int to) { return index ^ (index >> from & 7) << to; }
$for(Fp16Stride32 3, Fp16Stride16 2){
    static HalfFloat swizzleLoad$X(HalfFloat[] tile, int row, int column, int stride) {
        return tile[swizzled(row * stride + column, $Y + 3, $Y)];
    }
    static void swizzleStore$X(HalfFloat[] tile, int row, int column, int stride, HalfFloat value) {
        tile[swizzled(row * stride + column, $Y + 3, $Y)] = value;
    }
}$
    static byte swizzleLoadInt8(byte[] tile, int row, int column, int stride) {
        return tile[swizzled(row * stride + column, 7, 4)];
    }
    static void swizzleStoreInt8(byte[] tile, int row, int column, int stride, byte value) {
        tile[swizzled(row * stride + column, 7, 4)] = value;
    }

    private static native float shuffle(float value, int lane);
    private static int lane() { return (localIdx + localGroupSizeX * (localIdy + localGroupSizeY * localIdz)) & 31; }

    static float simdBroadcastFirst(float value) { return shuffle(value, 0); }
    static float simdShuffleDown(float value, int delta) {
        int source = lane() + delta;
        return shuffle(value, source < 32 ? source : lane());
    }
    static float simdSum(float value) {
$for(16, 8, 4, 2, 1){
        value += shuffle(value, lane() ^ $X);
}$
        return value;
    }
}
