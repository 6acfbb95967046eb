"""Converts between the dataclasses and the C structs. ctypes keeps assigned objects alive."""

import ctypes
import dataclasses
import itertools
import math
import os
from typing import Any, Collection, Literal, Mapping, Sequence, TypeVar, get_args, get_origin

from . import _native, _types

Dataclass = TypeVar("Dataclass")


def to_bytes(data: bytes | str) -> bytes:
    """Converts through memoryview, since bytes(n) would turn an integer into n zero bytes."""
    return data.encode(errors="surrogateescape") if isinstance(data, str) else bytes(memoryview(data))


def to_text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def to_string(text: _types.PathLike | None) -> bytes | None:
    """Rejects NUL, at which C would silently truncate `text`."""
    if text is not None and "\0" in os.fspath(text):
        raise ValueError(f"{text!r} contains a NUL character")
    return None if text is None else to_bytes(os.fspath(text))


def to_choice(word: str, words: Sequence[str]) -> int:
    if word not in words:
        raise ValueError(f"{word!r} is not one of {', '.join(words)}")
    return words.index(word)


def to_flag(name: str, value: object) -> bool:
    """Rejects other types, since ctypes would accept any object, even the string "false"."""
    if value not in (False, True, None):
        raise TypeError(f"{name} takes True or False, not {value!r}")
    return bool(value)


def to_positive(name: str, number: float | None) -> float:
    """Maps None to 0, which selects the default in C."""
    if number is not None and not 0 < number < math.inf:
        raise ValueError(f"{name} takes a finite positive number, or None for the default, not {number!r}")
    return number or 0


def to_unsigned(name: str, number: int, integer_type: Any) -> int:
    """Rejects a `number` outside `integer_type`, which ctypes would wrap around."""
    if integer_type(number).value != number:
        raise ValueError(f"{name} is out of range: {number!r}")
    return number


def to_define(name: str, value: object) -> str:
    if not isinstance(name, str) or not isinstance(value, (str, int, float)):
        raise TypeError(f"defines maps names to strings or numbers, not {name!r} to {value!r}")
    if "=" in name or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"defines cannot give the macro {name!r} the value {value!r}")
    return f"{name}={int(value) if isinstance(value, int) else value}"


def to_string_list(name: str, value: Any) -> list[bytes | None]:
    """Returns a None-terminated list. Rejects an iterator, which a second call would find empty."""
    if name == "defines" and isinstance(value, Mapping):
        value = [to_define(*item) for item in value.items()]
    if name == "only" and value is None:
        return [None]
    if isinstance(value, (str, bytes, Mapping)) or not isinstance(value, Collection) or None in list(value):
        raise TypeError(f"{name} takes a list of strings, not {value!r}")
    if name == "only" and not value:
        raise ValueError("only takes at least one rule or pass, or None for all of them")
    return [*map(to_string, value), None]


def to_array(item_type: Any, items: Sequence[Any]) -> Any:
    return (item_type * len(items))(*items)


def to_file(file: _types.File) -> _native.File:
    data = to_bytes(file.data)
    return _native.File(to_string(file.name), data, len(data))


def to_source(source: _types.Source) -> _native.Source:
    data = to_bytes(source.data)
    return _native.Source(
        to_string(source.name), data, len(data), to_choice(source.stage, get_args(_types.Stage)),
        to_choice(source.language, get_args(_types.Language)), to_string(source.entry),
    )


def to_files(files: Sequence[_types.File]) -> Any:
    return to_array(_native.File, [to_file(file) for file in files])


def to_variant(sources: Sequence[_types.Source], manifests: Sequence[_types.File] = ()) -> _native.Variant:
    native_sources = to_array(_native.Source, [to_source(source) for source in sources])
    return _native.Variant(native_sources, len(sources), to_files(manifests), len(manifests))


def to_options(options: _types.Options) -> _native.Options:
    native = _native.Options()
    for option in _native.OPTIONS:
        name = option.field.decode()
        value = getattr(options, name)
        if option.type == _native.CHOICE:
            value = to_choice(value, [word.decode() for word in itertools.takewhile(bool, option.choices)])
        elif option.type == _native.STRING:
            value = to_string(value)
        elif option.type == _native.FILES:
            setattr(native, f"num_{name}", len(value))
            value = to_files(value)
        elif option.type in (_native.STRINGS, _native.NAMES):
            value = to_array(ctypes.c_char_p, to_string_list(name, value))
        elif option.type == _native.NUMBER:
            value = to_positive(name, value)
        else:
            value = to_flag(name, value)
        setattr(native, name, value)
    return native


def from_struct(dataclass_type: type[Dataclass], struct: Any) -> Dataclass:
    values = {}
    for field in dataclasses.fields(dataclass_type):
        value = getattr(struct, field.name)
        if get_origin(field.type) is Literal:
            value = get_args(field.type)[value]
        elif get_origin(field.type) is list:
            value = from_array(get_args(field.type)[0], struct, field.name)
        elif isinstance(field.type, type) and dataclasses.is_dataclass(field.type):
            value = from_struct(field.type, value)
        elif field.type is bytes:
            value = ctypes.string_at(value, struct.size)
        elif isinstance(value, bytes):
            value = to_text(value)
        values[field.name] = value
    return dataclass_type(**values)


def from_array(dataclass_type: type[Dataclass], owner: Any, name: str) -> list[Dataclass]:
    items = getattr(owner, name)[:getattr(owner, f"num_{name}")]
    return [from_struct(dataclass_type, item) for item in items]
