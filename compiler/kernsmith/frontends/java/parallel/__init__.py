"""Spreads `@Parallel` loops over a launch, once every call is inlined."""
