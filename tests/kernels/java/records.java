//| size: [2]
//| args: [[{"x": 1, "y": 2}, {"x": 3, "y": 4}], {"axis": {"x": 10, "y": 1}, "out": [0, 0], "negate": true}]
//| expect: {"0": {"1": {"x": 34.0, "y": 1.0}}, "1": {"out": [-12.0, -34.0]}}
class Kernels {
    record Point(float x, float y) {
        float dot(Point other) { return x * other.x + y * other.y(); }
    }

    record Job(Point axis, float[] out, boolean negate) {}

    static void project(Point[] points, Job job) {
        for (@Parallel int i = 0; i < points.length; i++) {
            float along = points[i].dot(job.axis());
            job.out()[i] = job.negate() ? -along : along;
            points[i] = new Point(along, i);
        }
    }
}
