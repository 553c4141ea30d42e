"""What the targets that go through LLVM share."""
