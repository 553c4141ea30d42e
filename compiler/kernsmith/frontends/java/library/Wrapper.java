@HostMembers("parseInt parseLong parseShort parseByte parseFloat parseDouble parseBoolean getInteger getLong getBoolean")
final class $Name {
    static $Name valueOf($T value) { return value; }
    int compareTo($Name other) { return compare(this, other); }
    boolean equals($Name other) { return compare(this, other) == 0; }

$if(Boolean){
    static final Boolean TRUE = true, FALSE = false;
    boolean booleanValue() { return this; }
    static int compare(boolean a, boolean b) { return a == b ? 0 : a ? 1 : -1; }
}$
$if(Char){
    static final char MIN_VALUE = 0, MAX_VALUE = 0xffff;
    char charValue() { return this; }
}$
$if(Byte|Short|Int|Long|real){
$for(byte, short, int, long, float, double){
    $X $XValue() { return ($X) ($T) this; }
}$
}$
$if(Byte){
    static final byte MIN_VALUE = -128, MAX_VALUE = 127;
    static final int BYTES = 1;
}$
$if(Short){
    static final short MIN_VALUE = -32768, MAX_VALUE = 32767;
}$
$if(Short|Char){ static final int BYTES = 2; }$
$if(Int|Float){ static final int BYTES = 4; }$
$if(Long|Double){ static final int BYTES = 8; }$
$if(whole|real){ static final int SIZE = 8 * BYTES; }$
$if(Byte|Short|Char){
    static int compare($T a, $T b) { return a - b; }
}$
$if(Byte|Short){
    static int toUnsignedInt($T x) { return x & (1 << SIZE) - 1; }
}$
$if(Byte|Short|Int){
    static long toUnsignedLong($T x) { return x & (1L << SIZE) - 1; }
}$
$if(Int|Long|real){
    static native $T min($T a, $T b);
    static native $T max($T a, $T b);
    static $T sum($T a, $T b) { return a + b; }
}$
$if(Int|Long){
    static final $T MIN_VALUE = ($T) 1 << SIZE - 1, MAX_VALUE = ~MIN_VALUE;
    @Primitive("count_ones") private static native $T ones($T x);
    @Primitive("leading_zeros") private static native $T zeros($T x);
    @Primitive("divide_unsigned") private static native $T quotient($T a, $T b);
    static int compare($T a, $T b) { return a < b ? -1 : a == b ? 0 : 1; }
    static int compareUnsigned($T a, $T b) { return compare(a ^ MIN_VALUE, b ^ MIN_VALUE); }
    static $T divideUnsigned($T a, $T b) {
        if (b == 0) throw new ArithmeticException();
        return quotient(a, b);
    }
    static $T remainderUnsigned($T a, $T b) { return a - divideUnsigned(a, b) * b; }
    static int signum($T x) { return compare(x, 0); }
    static int bitCount($T x) { return (int) ones(x); }
    static int numberOfLeadingZeros($T x) { return (int) zeros(x); }
    static int numberOfTrailingZeros($T x) { return bitCount(~x & x - 1); }
    static $T highestOneBit($T x) { return x & MIN_VALUE >>> zeros(x); }
    static $T lowestOneBit($T x) { return x & -x; }
    static $T rotateLeft($T x, int count) { return x << count | x >>> -count; }
    static $T rotateRight($T x, int count) { return x >>> count | x << -count; }
    private static $T swap($T x, long mask, int width) { return (x & ($T) mask) << width | x >>> width & ($T) mask; }
    static $T reverseBytes($T x) {
        x = swap(swap(x, 0x00ff00ff00ff00ffL, 8), 0x0000ffff0000ffffL, 16);
        return SIZE == 64 ? rotateLeft(x, 32) : x;
    }
    static $T reverse($T x) {
        return reverseBytes(swap(swap(swap(x, 0x5555555555555555L, 1), 0x3333333333333333L, 2), 0x0f0f0f0f0f0f0f0fL, 4));
    }
}$
$if(real){
    static final $T POSITIVE_INFINITY = 1 / ($T) 0, NEGATIVE_INFINITY = -POSITIVE_INFINITY;
    static boolean isNaN($T x) { return x != x; }
    static boolean isInfinite($T x) { return Math.abs(x) == POSITIVE_INFINITY; }
    static boolean isFinite($T x) { return Math.abs(x) <= MAX_VALUE; }
    boolean isNaN() { return isNaN(this); }
    boolean isInfinite() { return isInfinite(this); }
}$
$if(Float){
    static final float MIN_VALUE = 0x1p-149f, MIN_NORMAL = 0x1p-126f, MAX_VALUE = 0x1.fffffep127f;
    static final float NaN = intBitsToFloat(0x7fc00000);
    @Primitive("reinterpret") static native float intBitsToFloat(int bits);
    @Primitive("reinterpret") static native int floatToRawIntBits(float x);
    static int floatToIntBits(float x) { return x != x ? 0x7fc00000 : floatToRawIntBits(x); }
    static float float16ToFloat(short bits) { return new HalfFloat(bits).getFloat32(); }
    static short floatToFloat16(float x) { return new HalfFloat(x).getHalfFloatValue(); }
    static int compare(float a, float b) {
        return a < b ? -1 : a > b ? 1 : Integer.compare(floatToIntBits(a), floatToIntBits(b));
    }
}$
$if(Double){
    static final double MIN_VALUE = 0x1p-1074, MIN_NORMAL = 0x1p-1022, MAX_VALUE = 0x1.fffffffffffffp1023;
    static final double NaN = longBitsToDouble(0x7ff8000000000000L);
    @Primitive("reinterpret") static native double longBitsToDouble(long bits);
    @Primitive("reinterpret") static native long doubleToRawLongBits(double x);
    static long doubleToLongBits(double x) { return x != x ? 0x7ff8000000000000L : doubleToRawLongBits(x); }
    static int compare(double a, double b) {
        return a < b ? -1 : a > b ? 1 : Long.compare(doubleToLongBits(a), doubleToLongBits(b));
    }
}$
}
