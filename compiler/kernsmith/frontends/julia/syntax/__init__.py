"""Reads the whole of Julia, into trees shaped like those of its own `Meta.parse`."""
