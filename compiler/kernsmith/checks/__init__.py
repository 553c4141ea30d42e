"""What a kernel must satisfy. Each check yields findings."""
