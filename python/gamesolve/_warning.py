"""Says, during a long run, what keeps the rules from being compiled, or a pattern from a proof."""

from __future__ import annotations

import contextlib
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from ._source import AnySource, sources_in

# An uncompiled run that lasts this many seconds says why it is not compiled.
LONG_RUN = 2.0

Obstacle = Callable[[], tuple[str, bool] | None]
"""Gives what prevents a pattern so far, and whether more time would not help."""

_warned: dict[Any, Any] = {}


def start_warning(source: AnySource) -> threading.Timer | None:
    """Unless the timer is cancelled, it soon says what keeps the rules from being compiled."""
    refusal = next((each.refusal for each in sources_in(source) if each.refusal), None)
    if refusal is None:
        return None
    place = refusal.file or "gamesolve", refusal.line
    arguments = f"{refusal}; so they run far slower", RuntimeWarning, *place
    timer = threading.Timer(LONG_RUN, warnings.warn_explicit, arguments, {"registry": _warned})
    timer.daemon = True
    timer.start()
    return timer


@contextlib.contextmanager
def warning_if_long(source: AnySource) -> Iterator[None]:
    timer = start_warning(source)
    try:
        yield
    finally:
        if timer:
            timer.cancel()


def _warn_of(obstacle: Obstacle, is_over: threading.Event) -> None:
    seconds = LONG_RUN
    while not is_over.wait(seconds):
        why, is_final = obstacle() or ("", False)
        if is_final:
            text = f"{why}; so this may never finish"
            warnings.warn_explicit(text, RuntimeWarning, "gamesolve", 0, registry=_warned)
            return
        seconds = LONG_RUN / 8


@contextlib.contextmanager
def telling(obstacle: Obstacle, source: AnySource) -> Iterator[None]:
    """Gives what prevents a pattern: as a warning in a long run, and in the error at a limit."""
    is_over, provables = threading.Event(), (each.rules.provable for each in sources_in(source))
    if any(own and own.is_huge() for own in provables):
        threading.Thread(target=_warn_of, args=(obstacle, is_over), daemon=True).start()
    try:
        yield
    except (TimeoutError, MemoryError) as error:
        why, _ = obstacle() or ("", False)
        if why:
            error.args = (f"{error}. {why[0].upper()}{why[1:]}",)
        raise
    finally:
        is_over.set()
