"""The errors that users can cause. Each message is one line that names the cause."""

import re

_NO_MEMORY = re.compile(
    r"(can't|cannot|unable to) allocate|(out of|not enough) memory|bad_alloc", re.I
)


class QanomError(Exception):
    """Base class. The `qanom` command prints these without a traceback."""


class InputError(QanomError, ValueError):
    """A text, file or option has a value that cannot be used."""


class InputTypeError(QanomError, TypeError):
    """An input or option has the wrong type, or an option is unknown."""


class ModelError(QanomError, OSError):
    """A model folder is broken, or a model cannot be fetched."""


class DownloadError(QanomError, OSError):
    """A data file cannot be fetched, or fails its checksum."""


def is_out_of_memory(error: BaseException) -> bool:
    """Torch and the libraries under it say so only in their messages."""
    is_worded = not isinstance(error, QanomError) and _NO_MEMORY.search(str(error))
    return isinstance(error, MemoryError) or bool(is_worded)
