"""The HTTP service and the command line. Its interface is the routes and flags, not these modules."""

__all__: list[str] = []
