"""Numbers as strings, and strings as numbers."""

from __future__ import annotations

from collections.abc import Callable

from .arithmetic import Arithmetic, index_of, number_of
from .data import Data
from .flow import Flow
from .iteration import Iteration
from .sequences import Sequences
from .values import LETTER, Atom, Consumer, Number, Series, Value, lift

POWERS_OF_TEN = [10**power for power in range(19)]
# With a shift by 12, this is log10(2), and so gives a number's digits to within one.
DIGITS_A_BIT = 1233


class Texts:
    def __init__(
        self,
        flow: Flow,
        numbers: Arithmetic,
        sequences: Sequences,
        iteration: Iteration,
        data: Data,
    ) -> None:
        self._flow, self._op, self._sequences = flow, numbers.op, sequences
        self._iteration, self._data = iteration, data

    def decimal(self, number: Atom) -> Value:
        """`str(number)`"""
        op, size = self._op, self._size(number)
        powers = self._data.derived(POWERS_OF_TEN, "", lambda: self._data.column(POWERS_OF_TEN))

        def power(exponent: Atom) -> Atom:
            return self._sequences.load(powers, exponent)

        guess = op("Shr", op("Mul", op("BitLength", size), DIGITS_A_BIT), 12)
        count = op("Add", guess, op("Le", power(guess), size))
        return self._written(
            number, "", count, lambda at: op("Mod", op("FloorDiv", size, power(at)), 10)
        )

    def binary(self, number: Atom) -> Series:
        """`bin(number)`"""
        op, size = self._op, self._size(number)
        text = self._written(
            number, "0b", op("BitLength", size), lambda at: op("And", op("Shr", size, at), 1)
        )
        return Series(text.count, text.item, str, text.form, ones=op("BitCount", number))

    def _size(self, number: Atom) -> Atom:
        return self._op("Max", number, self._op("Sub", 0, number))

    def _written(
        self, number: Atom, prefix: str, count: Atom, digit: Callable[[Atom], Atom]
    ) -> Series:
        """`digit` counts from the last."""
        op, sequences = self._op, self._sequences
        count = op("Max", count, 1)

        def letter(place: Atom) -> Value:
            return Number(op("Add", digit(op("Sub", op("Sub", count, 1), place)), ord("0")), LETTER)

        digits = Series(count, letter, str, lambda: Number(0, LETTER))
        sign = sequences.repeated(lift("-"), op("Lt", number, 0))
        return sequences.series(sequences.joined([sign, lift(prefix), digits], str))

    def integer(self, text: Value) -> Number:
        """`int(text)`. CPython reads whatever has more than digits."""
        op, flow = self._op, self._flow

        def take(letter: Value) -> None:
            digit = op("Sub", number_of(letter).atom, ord("0"))
            flow.give_up(op("Or", op("Lt", digit, 0), op("Lt", 9, digit)))
            number.atom = op("Add", op("Mul", number.atom, 10), digit)

        flow.give_up(op("Eq", self._sequences.length(text), 0))
        with flow.variable("digits", Number(0)) as number:
            self._iteration.each("digits", text, Consumer(take, frozenset([number.key]), True))
            return Number(index_of(number.get()))
