"""Takes from the calling process all that a kernel and its driver do not need. Imports nothing that starts a thread."""

from __future__ import annotations

import ctypes
import errno
import os
import resource
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

_SYSTEM = """
    /usr /lib /lib64 /bin /opt/rocm /opt/intel /etc/ld.so.cache /etc/alternatives /etc/OpenCL /etc/localtime
    /proc/self /proc/cpuinfo /proc/meminfo /proc/devices /proc/modules /proc/driver /proc/sys/vm
    /sys/devices /sys/bus /sys/class /sys/module /sys/kernel/mm /sys/fs/cgroup /dev/urandom /dev/random /dev/zero
""".split()
_DEVICE_FILES = ("null", "nvidia*", "dri", "kfd")
# Files are Landlock's business. Not here: networks, other processes, and a file's owner, mode and times.
_SYSTEM_CALLS = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek open openat creat close close_range dup dup2 dup3
    pipe pipe2 socketpair stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents
    getdents64 readlink readlinkat getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    symlink symlinkat ftruncate fallocate fsync fdatasync fadvise64 flock umask sendfile copy_file_range ioctl
    mmap munmap mremap mprotect madvise msync mincore mlock munlock brk membarrier mbind get_mempolicy set_mempolicy
    clone fork vfork execve wait4 waitid exit exit_group futex futex_waitv set_robust_list set_tid_address rseq
    arch_prctl prctl seccomp sched_yield sched_getaffinity sched_setaffinity sched_getparam sched_getscheduler
    sched_get_priority_max sched_get_priority_min getpriority getcpu rt_sigaction rt_sigprocmask rt_sigreturn
    rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall alarm setitimer pause nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait
    epoll_pwait eventfd2 getpid getppid gettid getuid geteuid getgid getegid getpgrp getrlimit getrusage uname sysinfo
    getrandom
""".split()
_CLONE_THREAD = 0x10000
_MOST_FILE_BYTES = 1 << 30


class ConfinementError(Exception):
    """This system cannot confine a process."""


def limit_resources(megabytes: int) -> None:
    # The data limit, since GPU drivers reserve far more address space than they use.
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_FSIZE, (_MOST_FILE_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def confine(scratch: Path) -> None:
    """Afterwards it can read programs and libraries, use the GPU, and write only under `scratch`."""
    if sys.platform != "linux":
        raise ConfinementError("it needs Linux")
    # First, since finding libseccomp runs a program.
    try:
        import pyseccomp  # noqa: F401
    except RuntimeError:
        raise ConfinementError("libseccomp is not installed") from None
    _restrict_files(scratch)
    _drop_capabilities()
    _restrict_system_calls()


def forbid_processes() -> None:
    """For a device that, unlike PoCL, runs no linker. Threads are still allowed."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    for name in ("fork", "vfork", "execve"):
        rules.add_rule(seccomp.ERRNO(errno.EPERM), name)
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, 0))
    rules.set_attr(seccomp.Attr.CTL_TSYNC, 1)
    rules.load()


def _restrict_files(scratch: Path) -> None:
    from py_landlock import AccessFs, Landlock, LandlockError

    read = AccessFs.READ_FILE | AccessFs.EXECUTE
    use = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.IOCTL_DEV
    devices = [path for pattern in _DEVICE_FILES for path in Path("/dev").glob(pattern)]
    try:
        rules = Landlock(strict=False).allow_read_write(scratch).allow_execute(scratch)
        rules.add_path_rule(scratch, access=AccessFs.REFER)
        for paths, access in ((_programs(), read), (devices, use)):
            for path in filter(Path.exists, paths):
                rules.add_path_rule(path, access=access | AccessFs.READ_DIR if path.is_dir() else access)
        rules.apply()
    except LandlockError as error:
        raise ConfinementError(f"Landlock is unavailable, which needs Linux 5.13 or later: {error}") from None


def _programs() -> Iterator[Path]:
    yield from map(Path, (*_SYSTEM, sys.prefix, sys.base_prefix))
    yield from (Path(folder) for folder in sys.path if folder.endswith("-packages"))
    for package in ("kernsmith", "kernsmith_service"):
        spec = find_spec(package)
        yield from map(Path, (spec and spec.submodule_search_locations) or ())
    yield from _opencl_drivers()


def _opencl_drivers() -> Iterator[Path]:
    """The registered drivers, and beside each its own libraries, programs and data."""
    registry = Path(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"))
    yield registry
    entries: Iterable[Path] = [registry] if registry.suffix == ".icd" else registry.glob("*.icd")
    for library in [registry] if ".so" in registry.suffixes else [Path(e.read_text().strip()) for e in entries]:
        if library.is_absolute():
            yield library.parent
            if library.parent.name == "lib":
                prefix = library.parents[1]
                yield from (prefix / "bin", prefix / "libexec", prefix / "share/pocl", *prefix.glob("*-linux-gnu"))


def _drop_capabilities() -> None:
    """So that root, too, is held by the limits."""
    version_3 = 0x20080522
    if ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)()):
        raise ConfinementError("capabilities cannot be dropped")


def _restrict_system_calls() -> None:
    import fcntl
    import socket

    import pyseccomp as seccomp

    # ENOSYS, which libraries take as a reason to try an older call.
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    for name in _SYSTEM_CALLS:
        rules.add_rule(seccomp.ALLOW, name)
    # Its other commands include ones that aim a signal at any process.
    for command in "DUPFD DUPFD_CLOEXEC GETFD SETFD GETFL SETFL GETLK SETLK SETLKW".split():
        rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, f"F_{command}")))
    for name in ("kill", "tgkill"):
        rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(0, seccomp.EQ, os.getpid()))
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(0, seccomp.EQ, 0))
    # NVIDIA's driver makes a local socket as it starts. With no `connect` or `sendto`, it reaches nothing.
    rules.add_rule(seccomp.ALLOW, "socket", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX))
    try:
        rules.load()
    except OSError as error:
        raise ConfinementError(f"seccomp is unavailable: {error.strerror}") from None
