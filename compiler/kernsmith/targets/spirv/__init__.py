"""SPIR-V for OpenCL and Level Zero, written straight from the IR."""
