"""Says, during a long run, what keeps the rules from being compiled."""

from __future__ import annotations

import contextlib
import threading
import warnings
from collections.abc import Iterator
from typing import Any

from ._source import AnySource, sources_in

# An uncompiled run that lasts this many seconds says why it is not compiled.
LONG_RUN = 2.0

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
