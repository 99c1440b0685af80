"""The output's schema as Arrow types, for Parquet and for `datasets`."""

from collections.abc import Container
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints, is_typeddict

import pyarrow as pa

from qanom_seq2seq.scheme.output import PredicateDict

_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def predicates_type(asked: Container[str] = ()) -> pa.ListType:
    """The type of one input's predicates, with those optional fields that are `asked` for."""
    return arrow_type(list[PredicateDict], asked)


def arrow_type(hint: Any, asked: Container[str] = ()) -> pa.DataType:
    if is_typeddict(hint):
        hints = get_type_hints(hint)
        names = [name for name in hints if name in hint.__required_keys__ or name in asked]
        return pa.struct({name: arrow_type(hints[name], asked) for name in names})
    if hint in _SCALARS:
        return _SCALARS[hint]
    if get_origin(hint) is Literal:
        return pa.string()
    [inner] = set(get_args(hint)) - {NoneType}
    type = arrow_type(inner, asked)
    return pa.list_(type) if get_origin(hint) is list else type
