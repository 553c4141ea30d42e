"""Each pass is one function that edits a function in place and counts its changes."""
