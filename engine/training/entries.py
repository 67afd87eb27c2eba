"""A cache entry's file: an .npz, in which an array that lies on disk has a member a piece."""

import zipfile
from itertools import chain, groupby
from typing import BinaryIO

import numpy as np

from engine.runtime.spool import is_on_disk, pieces, spooled

Arrays = dict[str, np.ndarray]

_COUNT = "_count"


def write_entry(file: BinaryIO, arrays: Arrays) -> None:
    with zipfile.ZipFile(file, "w") as archive:

        def write(name: str, array: np.ndarray) -> None:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)

        for name, array in arrays.items():
            if is_on_disk(array):
                for start, piece in pieces(array):
                    write(f"{name}@{start}", piece)
            else:
                write(name, array)
        write(_COUNT, np.array(len(archive.filelist)))


def read_entry(file: BinaryIO) -> Arrays:
    """Raises, with an error of any kind, if the file is damaged."""
    with np.load(file) as stored:
        # Checked first, since a damaged header could make NumPy stop short of the checksum.
        if stored.zip.testzip() or len(stored) != stored[_COUNT] + 1:
            raise zipfile.BadZipFile
        arrays = {}
        for name, members in groupby(stored, lambda member: member.partition("@")[0]):
            parts = map(stored.__getitem__, members)
            first = next(parts)
            arrays[name] = first if name in stored else spooled(chain([first], parts), first.dtype)
        del arrays[_COUNT]
        return arrays
