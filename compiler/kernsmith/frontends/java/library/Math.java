@HostMembers("random")
final class Math {
    static final double PI = 3.141592653589793, E = 2.718281828459045, TAU = 2 * PI;

$for(sqrt, cbrt, exp, expm1, log, log10, log1p, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, floor, ceil, rint){
    static native double $X(double x);
}$
    static native double atan2(double y, double x);
    static native double hypot(double x, double y);
    @Primitive("remainder") static native double IEEEremainder(double x, double y);
    static double toRadians(double degrees) { return degrees * (PI / 180); }
    static double toDegrees(double radians) { return radians * (180 / PI); }

    // C gives 1 for these powers, and Java gives NaN.
$for(float, double){
    @Primitive("pow") private static native $X devicePower($X x, $X y);
    private static $X power($X x, $X y) { return abs(x) == 1 && y - y != 0 ? y - y : devicePower(x, y); }
}$
    static double pow(double x, double y) { return power(x, y); }

$for(int, long, float, double){
    static native $X min($X a, $X b);
    static native $X max($X a, $X b);
}$
$for(long int, long, float, double){
    static $Y clamp($X x, $Y low, $Y high) {
        if (!(low <= high)) throw new IllegalArgumentException();
        return ($Y) min(high, max(x, low));
    }
}$
$for(float int, double long){
    static native $X abs($X x);
    static native $X fma($X a, $X b, $X c);
    @Primitive("copysign") static native $X copySign($X size, $X sign);
    @Primitive("floor") private static native $X below($X x);
    static $X signum($X x) { return x == 0 || x != x ? x : copySign(($X) 1, x); }
    static $Y round($X x) {
        $X whole = below(x);
        return ($Y) (x - whole >= 0.5f ? whole + 1 : whole);
    }
}$
$for(int, long){
    static $X abs($X x) { return max(x, -x); }
    static $X floorDiv($X a, $X b) { return a / b - ((a ^ b) < 0 && a % b != 0 ? 1 : 0); }
    static $X ceilDiv($X a, $X b) { return a / b + ((a ^ b) >= 0 && a % b != 0 ? 1 : 0); }
    static $X floorMod($X a, $X b) { return a - floorDiv(a, b) * b; }
    @Primitive("mul_high") private static native $X upper($X a, $X b);
    private static $X exact($X result, boolean overflowed) {
        if (overflowed) throw new ArithmeticException();
        return result;
    }
    static $X addExact($X a, $X b) { return exact(a + b, ((a ^ a + b) & (b ^ a + b)) < 0); }
    static $X subtractExact($X a, $X b) { return exact(a - b, ((a ^ b) & (a ^ a - b)) < 0); }
    static $X multiplyExact($X a, $X b) { return exact(a * b, upper(a, b) != a * b >> 63); }
    static $X negateExact($X a) { return subtractExact(0, a); }
}$
    static int floorMod(long a, int b) { return (int) floorMod(a, (long) b); }
    static long multiplyHigh(long a, long b) { return upper(a, b); }
    static int toIntExact(long x) { return exact((int) x, (int) x != x); }
}
