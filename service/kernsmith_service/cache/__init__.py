"""Results by their key, so that nothing is compiled twice."""
