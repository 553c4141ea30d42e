"""Specialises untyped functions on the types and constants of their arguments."""
