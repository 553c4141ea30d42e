"""Native code for a CPU: a group becomes loops over its work-items."""
