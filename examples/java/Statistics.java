import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.annotations.Reduce;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;

public class Statistics {
    // `i` is an `Integer`. The binary is the same as with `int i`.
    public static void centre(KernelContext context, FloatArray values, float mean) {
        var i = context.globalIdx;
        if (i < values.getSize()) {
            values.set(i, values.get(i) - mean);
        }
    }

    // The first store becomes the manifest's `initialize`. Any launch size gives the whole sum.
    public static void sumOfSquares(FloatArray values, @Reduce FloatArray result) {
        result.set(0, 0.0f);
        for (@Parallel int i = 0; i < values.getSize(); i++) {
            result.set(0, result.get(0) + values.get(i) * values.get(i));
        }
    }
}
