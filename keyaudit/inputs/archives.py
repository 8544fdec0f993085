"""The many ways in which the standard library reports a damaged archive."""

import lzma
import tarfile
import zipfile
import zlib

ARCHIVE_DAMAGE = (
    EOFError,
    IndexError,  # A zip member with no name.
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
