"""Java, as TornadoVM kernels use it."""
