final class TornadoMath {
    static float floatPI() { return (float) Math.PI; }
    static double PI() { return Math.PI; }

$for(sqrt, exp, log, log2, sin, cos, tan, asin, acos, atan, tanh, asinh, acosh, sinpi, cospi, floor, ceil){
    static native float $X(float x);
    static native double $X(double x);
}$
$for(float, double){
    static native $X atan2($X y, $X x);
    static $X pow($X x, $X y) { return Math.power(x, y); }
    static $X fract($X x) { return x - floor(x); }
    static $X signum($X x) { return Math.signum(x); }
    static $X toRadians($X degrees) { return degrees * ($X) (Math.PI / 180); }
}$
$for(byte, short, int, long, float, double){
    static $X abs($X x) { return ($X) Math.abs(x); }
    static native $X min($X a, $X b);
    static native $X max($X a, $X b);
    static $X clamp($X x, $X low, $X high) { return max(low, min(high, x)); }
}$
$for(Float2, Float4, Float8, Float16){
    static $X sin($X angles) { return $X.sin(angles); }
    static $X cos($X angles) { return $X.cos(angles); }
}$

    static Float3 rotate(Matrix4x4Float m, Float3 x) {
        return new Float3(along(m, 0, x), along(m, 1, x), along(m, 2, x));
    }
    private static float along(Matrix4x4Float m, int row, Float3 x) { return Float3.dot(m.row(row).asFloat3(), x); }
}
