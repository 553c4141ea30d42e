"""What the user is told, and where in the source it points."""
