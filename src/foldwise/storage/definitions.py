"""What a function, a class or a module does, in values that pickle can walk.

Pickle records these by name, which says nothing of an edit. cloudpickle records a script's by
value, but with line numbers and random ids, and those of an importable module still by name.
`Any` is the honest type here: the code is the caller's.
"""

from __future__ import annotations

import dis
import sys
from collections.abc import Iterator, Mapping
from functools import partial, reduce
from itertools import takewhile
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias

from foldwise.results import guarded
from foldwise.storage.libraries import is_library

Definition: TypeAlias = FunctionType | type | ModuleType

_MADE_AT_RUN_TIME = 1 << 9  # The flag Py_TPFLAGS_HEAPTYPE.
_UNTRACEABLE = {"eval", "exec", "globals", "__import__"}
_BOOKKEEPING = {
    *("__doc__", "__dict__", "__weakref__", "__firstlineno__", "__slotnames__", "_abc_impl"),
    *("__annotations__", "__annotate_func__", "__annotations_cache__", "__warningregistry__"),
    *("__builtins__", "__cached__", "__file__", "__loader__", "__path__", "__spec__"),
}


def name_of(definition: Definition) -> tuple[str, str]:
    """Its module, and its name within that."""
    if isinstance(definition, ModuleType):
        return definition.__name__, ""
    return str(definition.__module__), definition.__qualname__


def goes_by_name(definition: Definition) -> bool:
    """Whether a library has this very thing under its name, so that its version speaks for it."""
    module, name = name_of(definition)
    if isinstance(definition, type) and not definition.__flags__ & _MADE_AT_RUN_TIME:
        return True
    if isinstance(definition, FunctionType) and not is_library(
        definition.__globals__.get("__name__")
    ):
        return False  # The user's wrapper, which may have taken a library's name.
    path = name.split(".") if name else []
    found = reduce(lambda owner, part: getattr(owner, part, None), path, sys.modules.get(module))
    return found is definition and is_library(module)


def content_of(definition: Definition) -> object:
    """All that its behaviour depends on. It raises on code that finds other code at run time."""
    if isinstance(definition, ModuleType):
        return _members(vars(definition))
    if isinstance(definition, type):
        return type(definition), definition.__bases__, _members(vars(definition))
    code, scope = definition.__code__, definition.__globals__
    if code.co_qualname.startswith("singledispatch."):  # Its closure holds a cache.
        return vars(definition)["registry"]
    used = sys.modules.get(scope["__name__"]) if is_library(scope.get("__name__")) else None
    defaults = definition.__defaults__, definition.__kwdefaults__
    outside = used or list(_reached(code, scope))
    return _steps(code), defaults, definition.__closure__, _members(vars(definition)), outside


def _members(namespace: Mapping[str, object]) -> list[tuple[str, object]]:
    return [(name, namespace[name]) for name in sorted(namespace) if name not in _BOOKKEEPING]


def _steps(code: CodeType) -> object:
    """The bytecode, without its place in the file or its docstring."""
    loaded = {step.arg for step in dis.get_instructions(code) if step.opcode in dis.hasconst}
    constants = [
        _steps(each) if isinstance(each, CodeType) else each
        for place, each in enumerate(code.co_consts)
        if place in loaded
    ]
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags
    names = code.co_names, code.co_varnames, code.co_freevars
    return code.co_code, code.co_exceptiontable, constants, arguments, names


def _reached(code: CodeType, scope: dict[str, Any]) -> Iterator[object]:
    """The globals that the code reads, and what it imports."""
    if "import_module" in code.co_names:
        raise _untraceable("import_module")
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for place, step in enumerate(steps):
        if isinstance(step.argval, CodeType):
            yield from _reached(step.argval, scope)
        elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"):
            dots = takewhile(
                lambda it: it.opname in ("LOAD_ATTR", "LOAD_METHOD"), steps[place + 1 :]
            )
            yield _looked_up([step.argval, *(each.argval for each in dots)], scope)
        elif step.opname == "IMPORT_NAME":
            level, names = steps[place - 2].argval, steps[place - 1].argval
            load = partial(__import__, step.argval, scope, None, names, level)
            module = guarded("import", load).value_or(None)
            yield [_within(module, [name]) for name in names] if names else module


def _looked_up(path: list[str], scope: Mapping[str, object]) -> object:
    is_dynamic = path[0] in _UNTRACEABLE and path[0] not in scope
    if is_dynamic or path[:2] == ["sys", "modules"]:
        raise _untraceable(".".join(path[:2]))
    return _within(scope.get(path[0]), path[1:])


def _untraceable(name: str) -> LookupError:
    return LookupError(f"it uses {name}, which can reach any code")


def _within(value: object, path: list[str]) -> object:
    """Of the user's own module, only the member that is named counts."""
    if path and isinstance(value, ModuleType) and not is_library(value.__name__):
        return _within(getattr(value, path[0], None), path[1:])
    return value
