"""The results folder: one SQLite file, from which every export and report is rebuilt."""

from fairjudge.store.codec import Packed, digest, pack, unpack
from fairjudge.store.database import FORMAT_VERSION, STORE_NAME, Store
from fairjudge.store.folder import cannot_write, write_lock

__all__ = ["FORMAT_VERSION", "STORE_NAME", "Packed", "Store", "cannot_write", "digest", "pack", "unpack", "write_lock"]
