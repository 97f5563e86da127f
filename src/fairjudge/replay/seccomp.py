"""The system calls that a script is refused, as the BPF program that `bwrap --seccomp` reads."""

import errno
import platform
import struct

# Numbers on x86-64 and on ARM64; None where there is no such call.
_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_CLONE, _SOCKET, _MEMFD_CREATE = (56, 220), (41, 198), (319, 279)
_ABSENT = {
    # Memory that no process is charged for, or state that would pass from one execution to the next.
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "memfd_secret": (447, 447),
    # The caller's keyrings, which no namespace hides.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # A new user namespace could mount a file system without a limit. libc falls back from clone3 to clone.
    "unshare": (272, 97),
    "clone3": (435, 435),
    # It makes other calls, unseen by this filter.
    "io_uring_setup": (425, 425),
}
# Root owns the machine's /dev/null and the like, and an owner needs no capability to change who may use them.
_IGNORED_FOR_ROOT = {
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
}

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_BITS, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _ERROR = 0x7FFF0000, 0x00050000
_X32_CALLS, _CLONE_NEWUSER = 0x40000000, 0x10000000
_AF_VSOCK = 40  # it leads to a virtual machine's host, whatever the network namespace


def program(*, root: bool, gpu: bool) -> bytes | None:
    """Return the BPF program, or None on an architecture whose call numbers are not known here."""
    if platform.machine() not in _ARCHITECTURES:
        return None
    column, architecture = _ARCHITECTURES[platform.machine()]
    absent = (_RETURN, 0, 0, _ERROR | errno.ENOSYS)
    steps = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), absent]
    steps += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), absent]
    for numbers in (*_ABSENT.values(), *([] if gpu else [_MEMFD_CREATE])):
        steps += [(_IF_EQUAL, 0, 1, numbers[column]), absent]
    for number in (pair[column] for pair in _IGNORED_FOR_ROOT.values() if root):
        steps += [] if number is None else [(_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, _ERROR)]
    allow = (_RETURN, 0, 0, _ALLOW)
    for call, test, value in ((_CLONE, _IF_BITS, _CLONE_NEWUSER), (_SOCKET, _IF_EQUAL, _AF_VSOCK)):
        steps += [(_IF_EQUAL, 0, 4, call[column]), (_LOAD, 0, 0, _FIRST_ARGUMENT), (test, 0, 1, value)]
        steps += [(_RETURN, 0, 0, _ERROR | errno.EPERM), allow]
    return b"".join(struct.pack("=HBBI", *step) for step in (*steps, allow))
