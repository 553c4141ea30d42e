// Every operator and cast. `bits` is overloaded, so the static type of each result is checked too.
class Operators {
    static long bits(boolean x) { return x ? 1 : 0; }
    static long bits(byte x) { return x + 1000L; }
    static long bits(short x) { return x + 2000L; }
    static long bits(char x) { return x + 3000L; }
    static long bits(int x) { return x; }
    static long bits(long x) { return ~x; }
    static long bits(float x) { return Float.floatToIntBits(x); }
    static long bits(double x) { return Double.doubleToLongBits(x); }

    static int ofBytes(byte a, byte b, long[] out) {
        int n = 0;
        byte c;
        Byte boxed = a;
        out[n++] = bits(a + b); out[n++] = bits(a - b); out[n++] = bits(a * b); out[n++] = bits(a == b);
        out[n++] = bits(a != b); out[n++] = bits(a < b); out[n++] = bits(a <= b); out[n++] = bits(a > b);
        out[n++] = bits(a >= b); out[n++] = bits(b == 0 ? 0 : a / b); out[n++] = bits(b == 0 ? 0 : a % b);
        out[n++] = bits(-a); out[n++] = bits(+a);
        out[n++] = bits(a & b); out[n++] = bits(a | b); out[n++] = bits(a ^ b); out[n++] = bits(a << b);
        out[n++] = bits(a >> b); out[n++] = bits(a >>> b); out[n++] = bits(~a); out[n++] = bits(a << 35L);
        out[n++] = bits(1L << b); out[n++] = bits(a / -1); out[n++] = bits(a % -1); out[n++] = bits(a / 4);
        out[n++] = bits(a % 4);
        out[n++] = bits((byte) a); out[n++] = bits((short) a); out[n++] = bits((char) a); out[n++] = bits((int) a);
        out[n++] = bits((long) a); out[n++] = bits((float) a); out[n++] = bits((double) a);
        out[n++] = bits(a + 1L); out[n++] = bits(a * 0.5f); out[n++] = bits(a - 0.25); out[n++] = bits(a < b ? a : 1);
        out[n++] = bits(a < b ? a : 'x'); out[n++] = bits(a < b ? boxed : b); out[n++] = bits(boxed + b);
        out[n++] = bits(boxed.compareTo(b)); out[n++] = bits(Math.min(a, b)); out[n++] = bits(Math.max(a, b));
        out[n++] = bits(Math.abs(a));
        c = a; c += b; out[n++] = bits(c);
        c = a; c *= 1.5; out[n++] = bits(c);
        c = a; c -= 70000L; out[n++] = bits(c);
        c = a; c >>>= b; out[n++] = bits(c);
        c = a; c <<= 9; out[n++] = bits(c);
        c = a; c ^= b; out[n++] = bits(c);
        c = a; out[n++] = bits(c++); out[n++] = bits(c); c = b; out[n++] = bits(--c);
        boxed++; out[n++] = bits(boxed);
        return n;
    }

    static int ofShorts(short a, short b, long[] out) {
        int n = 0;
        short c;
        Short boxed = a;
        out[n++] = bits(a + b); out[n++] = bits(a - b); out[n++] = bits(a * b); out[n++] = bits(a == b);
        out[n++] = bits(a != b); out[n++] = bits(a < b); out[n++] = bits(a <= b); out[n++] = bits(a > b);
        out[n++] = bits(a >= b); out[n++] = bits(b == 0 ? 0 : a / b); out[n++] = bits(b == 0 ? 0 : a % b);
        out[n++] = bits(-a); out[n++] = bits(+a);
        out[n++] = bits(a & b); out[n++] = bits(a | b); out[n++] = bits(a ^ b); out[n++] = bits(a << b);
        out[n++] = bits(a >> b); out[n++] = bits(a >>> b); out[n++] = bits(~a); out[n++] = bits(a << 35L);
        out[n++] = bits(1L << b); out[n++] = bits(a / -1); out[n++] = bits(a % -1); out[n++] = bits(a / 4);
        out[n++] = bits(a % 4);
        out[n++] = bits((byte) a); out[n++] = bits((short) a); out[n++] = bits((char) a); out[n++] = bits((int) a);
        out[n++] = bits((long) a); out[n++] = bits((float) a); out[n++] = bits((double) a);
        out[n++] = bits(a + 1L); out[n++] = bits(a * 0.5f); out[n++] = bits(a - 0.25); out[n++] = bits(a < b ? a : 1);
        out[n++] = bits(a < b ? a : 'x'); out[n++] = bits(a < b ? boxed : b); out[n++] = bits(boxed + b);
        out[n++] = bits(boxed.compareTo(b)); out[n++] = bits(Math.min(a, b)); out[n++] = bits(Math.max(a, b));
        out[n++] = bits(Math.abs(a));
        c = a; c += b; out[n++] = bits(c);
        c = a; c *= 1.5; out[n++] = bits(c);
        c = a; c -= 70000L; out[n++] = bits(c);
        c = a; c >>>= b; out[n++] = bits(c);
        c = a; c <<= 9; out[n++] = bits(c);
        c = a; c ^= b; out[n++] = bits(c);
        c = a; out[n++] = bits(c++); out[n++] = bits(c); c = b; out[n++] = bits(--c);
        boxed++; out[n++] = bits(boxed);
        return n;
    }

    static int ofChars(char a, char b, long[] out) {
        int n = 0;
        char c;
        Character boxed = a;
        out[n++] = bits(a + b); out[n++] = bits(a - b); out[n++] = bits(a * b); out[n++] = bits(a == b);
        out[n++] = bits(a != b); out[n++] = bits(a < b); out[n++] = bits(a <= b); out[n++] = bits(a > b);
        out[n++] = bits(a >= b); out[n++] = bits(b == 0 ? 0 : a / b); out[n++] = bits(b == 0 ? 0 : a % b);
        out[n++] = bits(-a); out[n++] = bits(+a);
        out[n++] = bits(a & b); out[n++] = bits(a | b); out[n++] = bits(a ^ b); out[n++] = bits(a << b);
        out[n++] = bits(a >> b); out[n++] = bits(a >>> b); out[n++] = bits(~a); out[n++] = bits(a << 35L);
        out[n++] = bits(1L << b); out[n++] = bits(a / -1); out[n++] = bits(a % -1); out[n++] = bits(a / 4);
        out[n++] = bits(a % 4);
        out[n++] = bits((byte) a); out[n++] = bits((short) a); out[n++] = bits((char) a); out[n++] = bits((int) a);
        out[n++] = bits((long) a); out[n++] = bits((float) a); out[n++] = bits((double) a);
        out[n++] = bits(a + 1L); out[n++] = bits(a * 0.5f); out[n++] = bits(a - 0.25); out[n++] = bits(a < b ? a : 1);
        out[n++] = bits(a < b ? a : 'x'); out[n++] = bits(a < b ? boxed : b); out[n++] = bits(boxed + b);
        out[n++] = bits(boxed.compareTo(b)); out[n++] = bits(Math.min(a, b)); out[n++] = bits(Math.max(a, b));
        out[n++] = bits(Math.abs(a));
        c = a; c += b; out[n++] = bits(c);
        c = a; c *= 1.5; out[n++] = bits(c);
        c = a; c -= 70000L; out[n++] = bits(c);
        c = a; c >>>= b; out[n++] = bits(c);
        c = a; c <<= 9; out[n++] = bits(c);
        c = a; c ^= b; out[n++] = bits(c);
        c = a; out[n++] = bits(c++); out[n++] = bits(c); c = b; out[n++] = bits(--c);
        boxed++; out[n++] = bits(boxed);
        return n;
    }

    static int ofInts(int a, int b, long[] out) {
        int n = 0;
        int c;
        Integer boxed = a;
        out[n++] = bits(a + b); out[n++] = bits(a - b); out[n++] = bits(a * b); out[n++] = bits(a == b);
        out[n++] = bits(a != b); out[n++] = bits(a < b); out[n++] = bits(a <= b); out[n++] = bits(a > b);
        out[n++] = bits(a >= b); out[n++] = bits(b == 0 ? 0 : a / b); out[n++] = bits(b == 0 ? 0 : a % b);
        out[n++] = bits(-a); out[n++] = bits(+a);
        out[n++] = bits(a & b); out[n++] = bits(a | b); out[n++] = bits(a ^ b); out[n++] = bits(a << b);
        out[n++] = bits(a >> b); out[n++] = bits(a >>> b); out[n++] = bits(~a); out[n++] = bits(a << 35L);
        out[n++] = bits(1L << b); out[n++] = bits(a / -1); out[n++] = bits(a % -1); out[n++] = bits(a / 4);
        out[n++] = bits(a % 4);
        out[n++] = bits((byte) a); out[n++] = bits((short) a); out[n++] = bits((char) a); out[n++] = bits((int) a);
        out[n++] = bits((long) a); out[n++] = bits((float) a); out[n++] = bits((double) a);
        out[n++] = bits(a + 1L); out[n++] = bits(a * 0.5f); out[n++] = bits(a - 0.25); out[n++] = bits(a < b ? a : 1);
        out[n++] = bits(a < b ? a : 'x'); out[n++] = bits(a < b ? boxed : b); out[n++] = bits(boxed + b);
        out[n++] = bits(boxed.compareTo(b)); out[n++] = bits(Math.min(a, b)); out[n++] = bits(Math.max(a, b));
        out[n++] = bits(Math.abs(a));
        out[n++] = bits(b == 0 ? 0 : Math.floorDiv(a, b)); out[n++] = bits(b == 0 ? 0 : Math.floorMod(a, b));
        out[n++] = bits(b == 0 ? 0 : Integer.divideUnsigned(a, b));
        out[n++] = bits(b == 0 ? 0 : Integer.remainderUnsigned(a, b)); out[n++] = bits(Integer.bitCount(a));
        out[n++] = bits(Integer.numberOfLeadingZeros(a)); out[n++] = bits(Integer.numberOfTrailingZeros(a));
        out[n++] = bits(Integer.highestOneBit(a)); out[n++] = bits(Integer.lowestOneBit(a));
        out[n++] = bits(Integer.reverse(a)); out[n++] = bits(Integer.reverseBytes(a));
        out[n++] = bits(Integer.signum(a)); out[n++] = bits(Integer.rotateLeft(a, (int) b));
        out[n++] = bits(Integer.compareUnsigned(a, b));
        c = a; c += b; out[n++] = bits(c);
        c = a; c *= 1.5; out[n++] = bits(c);
        c = a; c -= 70000L; out[n++] = bits(c);
        c = a; c >>>= b; out[n++] = bits(c);
        c = a; c <<= 9; out[n++] = bits(c);
        c = a; c ^= b; out[n++] = bits(c);
        c = a; out[n++] = bits(c++); out[n++] = bits(c); c = b; out[n++] = bits(--c);
        boxed++; out[n++] = bits(boxed);
        return n;
    }

    static int ofLongs(long a, long b, long[] out) {
        int n = 0;
        long c;
        Long boxed = a;
        out[n++] = bits(a + b); out[n++] = bits(a - b); out[n++] = bits(a * b); out[n++] = bits(a == b);
        out[n++] = bits(a != b); out[n++] = bits(a < b); out[n++] = bits(a <= b); out[n++] = bits(a > b);
        out[n++] = bits(a >= b); out[n++] = bits(b == 0 ? 0 : a / b); out[n++] = bits(b == 0 ? 0 : a % b);
        out[n++] = bits(-a); out[n++] = bits(+a);
        out[n++] = bits(a & b); out[n++] = bits(a | b); out[n++] = bits(a ^ b); out[n++] = bits(a << b);
        out[n++] = bits(a >> b); out[n++] = bits(a >>> b); out[n++] = bits(~a); out[n++] = bits(a << 35L);
        out[n++] = bits(1L << b); out[n++] = bits(a / -1); out[n++] = bits(a % -1); out[n++] = bits(a / 4);
        out[n++] = bits(a % 4);
        out[n++] = bits((byte) a); out[n++] = bits((short) a); out[n++] = bits((char) a); out[n++] = bits((int) a);
        out[n++] = bits((long) a); out[n++] = bits((float) a); out[n++] = bits((double) a);
        out[n++] = bits(a + 1L); out[n++] = bits(a * 0.5f); out[n++] = bits(a - 0.25); out[n++] = bits(a < b ? a : 1);
        out[n++] = bits(a < b ? a : 'x'); out[n++] = bits(a < b ? boxed : b); out[n++] = bits(boxed + b);
        out[n++] = bits(boxed.compareTo(b)); out[n++] = bits(Math.min(a, b)); out[n++] = bits(Math.max(a, b));
        out[n++] = bits(Math.abs(a));
        out[n++] = bits(b == 0 ? 0 : Math.floorDiv(a, b)); out[n++] = bits(b == 0 ? 0 : Math.floorMod(a, b));
        out[n++] = bits(b == 0 ? 0 : Long.divideUnsigned(a, b));
        out[n++] = bits(b == 0 ? 0 : Long.remainderUnsigned(a, b)); out[n++] = bits(Long.bitCount(a));
        out[n++] = bits(Long.numberOfLeadingZeros(a)); out[n++] = bits(Long.numberOfTrailingZeros(a));
        out[n++] = bits(Long.highestOneBit(a)); out[n++] = bits(Long.lowestOneBit(a));
        out[n++] = bits(Long.reverse(a)); out[n++] = bits(Long.reverseBytes(a)); out[n++] = bits(Long.signum(a));
        out[n++] = bits(Long.rotateLeft(a, (int) b)); out[n++] = bits(Long.compareUnsigned(a, b));
        c = a; c += b; out[n++] = bits(c);
        c = a; c *= 1.5; out[n++] = bits(c);
        c = a; c -= 70000L; out[n++] = bits(c);
        c = a; c >>>= b; out[n++] = bits(c);
        c = a; c <<= 9; out[n++] = bits(c);
        c = a; c ^= b; out[n++] = bits(c);
        c = a; out[n++] = bits(c++); out[n++] = bits(c); c = b; out[n++] = bits(--c);
        boxed++; out[n++] = bits(boxed);
        return n;
    }

    static int ofFloats(float a, float b, long[] out) {
        int n = 0;
        float c;
        Float boxed = a;
        out[n++] = bits(a + b); out[n++] = bits(a - b); out[n++] = bits(a * b); out[n++] = bits(a == b);
        out[n++] = bits(a != b); out[n++] = bits(a < b); out[n++] = bits(a <= b); out[n++] = bits(a > b);
        out[n++] = bits(a >= b); out[n++] = bits(a / b); out[n++] = bits(a % b); out[n++] = bits(-a);
        out[n++] = bits(+a);
        out[n++] = bits((byte) a); out[n++] = bits((short) a); out[n++] = bits((char) a); out[n++] = bits((int) a);
        out[n++] = bits((long) a); out[n++] = bits((float) a); out[n++] = bits((double) a);
        out[n++] = bits(a + 1L); out[n++] = bits(a * 0.5f); out[n++] = bits(a - 0.25); out[n++] = bits(a < b ? a : 1);
        out[n++] = bits(a < b ? a : 'x'); out[n++] = bits(a < b ? boxed : b); out[n++] = bits(boxed + b);
        out[n++] = bits(boxed.compareTo(b)); out[n++] = bits(Math.min(a, b)); out[n++] = bits(Math.max(a, b));
        out[n++] = bits(Math.abs(a));
        out[n++] = bits(Math.round(a)); out[n++] = bits(Math.signum(a)); out[n++] = bits(Math.floor(a));
        out[n++] = bits(Math.ceil(a)); out[n++] = bits(Math.rint(a)); out[n++] = bits(Math.sqrt(a));
        out[n++] = bits(Float.isFinite(a)); out[n++] = bits(Float.isInfinite(a)); out[n++] = bits(boxed.intValue());
        out[n++] = bits(boxed.equals(b)); out[n++] = bits(Double.isNaN(Math.pow(1, b)));
        c = a; c += b; out[n++] = bits(c);
        c = a; c *= 1.5; out[n++] = bits(c);
        c = a; c -= 70000L; out[n++] = bits(c);
        c = a; out[n++] = bits(c++); out[n++] = bits(c); c = b; out[n++] = bits(--c);
        boxed++; out[n++] = bits(boxed);
        return n;
    }

    static int ofDoubles(double a, double b, long[] out) {
        int n = 0;
        double c;
        Double boxed = a;
        out[n++] = bits(a + b); out[n++] = bits(a - b); out[n++] = bits(a * b); out[n++] = bits(a == b);
        out[n++] = bits(a != b); out[n++] = bits(a < b); out[n++] = bits(a <= b); out[n++] = bits(a > b);
        out[n++] = bits(a >= b); out[n++] = bits(a / b); out[n++] = bits(a % b); out[n++] = bits(-a);
        out[n++] = bits(+a);
        out[n++] = bits((byte) a); out[n++] = bits((short) a); out[n++] = bits((char) a); out[n++] = bits((int) a);
        out[n++] = bits((long) a); out[n++] = bits((float) a); out[n++] = bits((double) a);
        out[n++] = bits(a + 1L); out[n++] = bits(a * 0.5f); out[n++] = bits(a - 0.25); out[n++] = bits(a < b ? a : 1);
        out[n++] = bits(a < b ? a : 'x'); out[n++] = bits(a < b ? boxed : b); out[n++] = bits(boxed + b);
        out[n++] = bits(boxed.compareTo(b)); out[n++] = bits(Math.min(a, b)); out[n++] = bits(Math.max(a, b));
        out[n++] = bits(Math.abs(a));
        out[n++] = bits(Math.round(a)); out[n++] = bits(Math.signum(a)); out[n++] = bits(Math.floor(a));
        out[n++] = bits(Math.ceil(a)); out[n++] = bits(Math.rint(a)); out[n++] = bits(Math.sqrt(a));
        out[n++] = bits(Double.isFinite(a)); out[n++] = bits(Double.isInfinite(a)); out[n++] = bits(boxed.intValue());
        out[n++] = bits(boxed.equals(b)); out[n++] = bits(Double.isNaN(Math.pow(1, b)));
        c = a; c += b; out[n++] = bits(c);
        c = a; c *= 1.5; out[n++] = bits(c);
        c = a; c -= 70000L; out[n++] = bits(c);
        c = a; out[n++] = bits(c++); out[n++] = bits(c); c = b; out[n++] = bits(--c);
        boxed++; out[n++] = bits(boxed);
        return n;
    }

    static int ofBooleans(boolean a, boolean b, long[] out) {
        int n = 0;
        boolean c;
        Boolean boxed = a;
        out[n++] = bits(a & b); out[n++] = bits(a | b); out[n++] = bits(a ^ b); out[n++] = bits(a && b);
        out[n++] = bits(a || b); out[n++] = bits(a == b); out[n++] = bits(a != b); out[n++] = bits(!a);
        out[n++] = bits(boxed ^ b); out[n++] = bits(boxed == (Boolean) b); out[n++] = bits(Boolean.compare(a, b));
        c = a; c &= b; out[n++] = bits(c);
        c = a; c |= b; out[n++] = bits(c);
        c = a; c ^= b; out[n++] = bits(c);
        return n;
    }
}
