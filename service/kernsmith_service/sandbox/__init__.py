"""Runs a stranger's machine code, in a process that can reach nothing and serves nothing else."""
