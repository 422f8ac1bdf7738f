"""A file whose function `game` stands for a game's name on the command line."""

from __future__ import annotations

import dataclasses
import inspect
import os
import re
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from ._asked import numbered_dp
from ._functions import signature, type_name
from ._games import Game, Heaps
from ._prepare import prepare
from ._provable import Claims
from ._source import AnySource
from ._warning import start_warning

# The flags that every command takes, which cannot give way to a game's.
RESERVED = {"help", "json", "threads", "memory-limit", "time-limit"}
# An input within these is first tried in CPython, by the commands that solve many.
LONGEST_TINY, LARGEST_TINY = 200, 10_000
ENGINES = {
    "Game": ["tabulate", "negamax", "alpha-beta", "minimax", "retrograde", "grundy", "pattern"],
    "ScoredGame": ["tabulate", "negamax", "alpha-beta", "minimax"],
    "Heaps": ["grundy", "negamax", "alpha-beta", "minimax", "retrograde", "pattern"],
    "Sum": ["grundy", "negamax", "alpha-beta", "minimax", "retrograde", "forms"],
    "Partizan": ["forms", "negamax", "alpha-beta", "minimax"],
}


class Refusal(Exception):
    """The file, or the input for it, does not have the form that the command needs."""


class _NotGiven(Refusal, TypeError):
    """A `TypeError` too, since `list` then takes a length that fails for one that is unknown."""


class _Absent:
    """Stands for an input that nobody gave. It may be passed around, but not used."""

    def __init__(self, name: str) -> None:
        self.name = name

    def refuse(self, *_: object) -> NoReturn:
        raise _NotGiven(f"this game needs its `{self.name}`; give its input after the file's name")

    __getattr__ = refuse


class _AbsentRow(list[_Absent]):
    def refuse(self, *_: object) -> NoReturn:
        next(iter(self)).refuse()

    __len__ = __eq__ = refuse


for _operation in [
    "add",
    "sub",
    "mul",
    "floordiv",
    "truediv",
    "mod",
    "divmod",
    "pow",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
]:
    setattr(_Absent, f"__{_operation}__", _Absent.refuse)
    setattr(_Absent, f"__r{_operation}__", _Absent.refuse)
for _operation in [
    "eq",
    "lt",
    "le",
    "gt",
    "ge",
    "hash",
    "bool",
    "index",
    "neg",
    "pos",
    "abs",
    "invert",
    "str",
    "len",
    "iter",
    "getitem",
]:
    setattr(_Absent, f"__{_operation}__", _Absent.refuse)

_opened: set[str] = set()


def _note_opening(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int):
        path, _, flags = arguments
        if not flags & os.O_WRONLY:
            _opened.add(os.path.abspath(os.fsdecode(path)))


def files_read() -> list[str]:
    """The rules file, and whatever it has opened or imported so far."""
    modules = (getattr(each, "__dict__", {}).get("__file__") for each in list(sys.modules.values()))
    return [*_opened, *(file for file in modules if isinstance(file, str))]


def _load(path: Path) -> types.ModuleType:
    sys.addaudithook(_note_opening)
    try:
        source = path.read_bytes()
    except OSError as error:
        raise Refusal(f"cannot be read: {error.strerror}; check the path") from None
    # As for a script, the modules beside it can be imported.
    sys.path.insert(0, str(path.resolve().parent))
    module = sys.modules["__rules__"] = types.ModuleType("__rules__")
    module.__file__ = str(path)
    exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    return module


class RulesFile:
    """What the parameters of a file's `game` say of its input and flags."""

    def __init__(self, name: str, command: str) -> None:
        module = _load(Path(name))
        game = getattr(module, "game", None)
        if not callable(game):
            raise Refusal(
                "has no function `game`; write one that returns a Game, a ScoredGame or Heaps"
            )
        self._game: Callable[..., Any] = game
        self._dp: Callable[..., object] | None = (
            getattr(module, "dp", None) if command == "compare" else None
        )
        where, formula = (getattr(module, name, None) for name in ("where", "formula"))
        self._claims = Claims(where, formula) if command == "pattern" else None
        self._where = where if callable(where) else None
        self.solves_many = command in ("check", "generate")
        self._may_warn = command in ("solve", "positions", "grundy")
        self.name = name
        self.about = (
            (inspect.getdoc(game) or module.__doc__ or name).strip().partition("\n")[0].rstrip(".")
        )

        declared = signature(game, follow_wrapped=True)
        self._keywords = {
            each.name.replace("_", "-"): each
            for each in declared.parameters.values()
            if each.kind is each.KEYWORD_ONLY
        }
        self.flags = [self._flag(flag, each) for flag, each in self._keywords.items()]
        inputs = [
            each for each in declared.parameters.values() if each.kind is not each.KEYWORD_ONLY
        ]
        self.input_names = [each.name for each in inputs]
        kinds = [type_name(each) for each in inputs]
        self.has_row, self.has_text = kinds[-1:] == ["list[int]"], kinds[-1:] == ["str"]
        self.integers = len(inputs) - (self.has_row or self.has_text)
        for each, kind in zip(inputs[: self.integers], kinds, strict=False):
            if kind != "int" or each.kind is each.VAR_POSITIONAL:
                raise Refusal(
                    f"the parameter `{each.name}` of `game` does not say what input it takes; "
                    "annotate it as int or, if it is the last, as list[int] or str"
                )

        returned = re.findall(r"\w+", str(declared.return_annotation))
        classes = [kind for kind in ENGINES if kind in returned or "Builtin" in returned]
        classes = classes or list(ENGINES)
        self.may_have_points, self.may_be_heaps = "ScoredGame" in classes, "Heaps" in classes
        self.may_have_patterns = "Game" in classes or self.may_be_heaps
        engines = [
            engine
            for engine in dict.fromkeys(["grundy", *ENGINES["Game"], "forms"])
            if any(engine in ENGINES[kind] for kind in classes)
        ]
        self.may_be_builtin = len(classes) == len(ENGINES)
        self.solvers = ["dp"] * (self._dp is not None) + engines

    @staticmethod
    def _flag(flag: str, parameter: inspect.Parameter) -> tuple[str, str, str]:
        kind = type_name(parameter)
        if flag in RESERVED:
            raise Refusal(
                f"every command has --{flag}; give the parameter `{parameter.name}` another name"
            )
        if kind not in ("bool", "int", "str", "list[int]"):
            raise Refusal(
                f"annotate the parameter `{parameter.name}` as bool, int, str or list[int]"
            )
        default = "" if parameter.default is parameter.empty else f" [default: {parameter.default}]"
        is_switch = kind == "bool" and parameter.default is not True
        return (
            flag,
            f"{kind}{default}",
            "switch" if is_switch else "numbers" if kind == "list[int]" else "value",
        )

    def _keyword_values(self, given: dict[str, str | None]) -> dict[str, object]:
        readers: dict[str, Callable[[str], object]] = {
            "bool": lambda text: bool(["false", "true"].index(text.lower())),
            "int": int,
            "str": str,
            "list[int]": lambda text: [int(word) for word in text.split()],
        }
        values = {}
        for flag, parameter in self._keywords.items():
            text, kind = given[flag], type_name(parameter)
            if text is None and parameter.default is parameter.empty:
                raise Refusal(f"--{flag} is missing; this game needs it")
            try:
                values[parameter.name] = parameter.default if text is None else readers[kind](text)
            except ValueError:
                wanted = "true or false" if kind == "bool" else "a whole number"
                raise Refusal(f"--{flag} {text!r}: give {wanted}") from None
        return values

    def _arguments(self, data: list[int] | str | None) -> list[object]:
        count = self.integers
        if data is None:
            absent = [_Absent(name) for name in self.input_names]
            return [*absent[:-1], _AbsentRow(absent[-1:])] if self.has_row else [*absent]
        if isinstance(data, str):
            *words, text = data.split(maxsplit=count) if count else [data]
            if len(words) < count or not all(re.fullmatch(r"[-+]?\d+", word) for word in words):
                raise Refusal(f"this game takes {count} whole number(s), and then its text")
            return [*map(int, words), text]
        if len(data) < count or (len(data) > count and not self.has_row):
            raise Refusal(
                f"this game takes {'at least' if self.has_row else 'exactly'} {count} number(s), "
                f"and got {len(data)}"
            )
        return [*data[:count], *[data[count:]] * self.has_row]

    def build_tiny(
        self, data: list[int] | str | None, given: dict[str, str | None]
    ) -> tuple[AnySource, Callable[[bool], int] | None] | str:
        """Like `build`, without compiling. It refuses an input on which CPython might get stuck."""
        if not isinstance(data, list) or len(data) > LONGEST_TINY:
            return "not tiny"
        sizes = data[: self.integers] if self.may_have_points and not self.may_be_heaps else data
        is_tiny = all(abs(size) <= LARGEST_TINY for size in sizes)
        return self.build(data, given, compile=False) if is_tiny else "not tiny"

    def build(
        self,
        data: list[int] | str | None,
        given: dict[str, str | None],
        compile: bool | None = None,
    ) -> tuple[AnySource, Callable[[bool], int] | None] | str:
        """The game on this input with its DP, or why the input does not fit.

        A command that needs only the rules may have no input. Rules that use it then refuse.
        """
        try:
            keywords, dp = self._keyword_values(given), self._dp
            game = self._game(*self._arguments(data), **keywords)
        except Refusal as refusal:
            return str(refusal)
        if data is None and isinstance(game, Heaps):
            game = Heaps([], game.options)
        if self._claims and isinstance(game, Game):
            game = dataclasses.replace(game, grid=None)
        source = prepare(game, compile, self._claims or Claims(self._where, is_hint=True))
        # The process ends with the command, and the timer with it.
        self._may_warn = self._may_warn and not start_warning(source)
        return source, numbered_dp(lambda: dp(*self._arguments(data), **keywords)) if dp else None
