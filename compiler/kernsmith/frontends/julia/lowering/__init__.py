"""Lowers one function, with its macros expanded, to untyped IR."""
