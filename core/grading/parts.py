"""The kinds of part that a question is made of, and how each judges an answer.

An answer is always text: what was typed, or the names of the options picked. A part first reads that
text, which may raise `Unreadable`, and then judges the value.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from core.grading.hashing import stable_hash
from core.grading.reading import Reading, Unreadable, read_number, read_vector
from core.notation import brief, fixed, vector

DIRECTION_DEGREES = 0.5
# Floating-point error must not decide a rounding tie: both neighbours are right.
_TIE = 1 + 1e-6


class Verdict(NamedTuple):
    right: bool
    feedback: str = ""
    mistake: str | None = None


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that students really give, computed like the key, with feedback on that error."""

    name: str
    value: Any
    feedback: str


@dataclass(frozen=True)
class Option:
    """One thing to pick. Hand-ins store its `name`, so its text can be reworded freely."""

    name: str
    text: str
    feedback: str = ""
    right: bool = False


class Follows(NamedTuple):
    """How a part's key is worked out from the answer to an earlier part, counted from 0."""

    part: int
    key_from: Callable[[Any], Any]


class Part(ABC):
    label: str
    precision: str = ""
    follows: Follows | None = None

    @abstractmethod
    def read(self, answer: str) -> Any: ...

    @abstractmethod
    def judge(self, value: Any) -> Verdict: ...

    @abstractmethod
    def matches(self, value: Any, target: Any) -> bool:
        """Whether `value` would be right if `target` were the key."""

    @property
    @abstractmethod
    def answer(self) -> str:
        """The key, as a student would enter it."""

    @abstractmethod
    def wrong_answers(self) -> Iterator[tuple[str, str]]:
        """The name of each known mistake, and that mistake as a student would enter it."""


class Typed(Part):
    """A part that is answered by typing."""

    key: Any
    mistakes: Sequence[Mistake]

    @abstractmethod
    def write(self, value: Any) -> str: ...

    @property
    def answer(self) -> str:
        return self.write(self.key)

    def wrong_answers(self) -> Iterator[tuple[str, str]]:
        return ((mistake.name, self.write(mistake.value)) for mistake in self.mistakes)

    def is_right(self, value: Any) -> bool:
        return self.matches(value, self.key)

    def judge(self, value: Any) -> Verdict:
        if self.is_right(value):
            return Verdict(True)
        for mistake in self.mistakes:
            if self.matches(value, mistake.value):
                return Verdict(False, mistake.feedback, mistake.name)
        return self.diagnose(value)

    def diagnose(self, value: Any) -> Verdict:
        """What can be said of a wrong answer that is none of the known mistakes."""
        return Verdict(False)


class Number(Typed):
    """A number to `decimals` places: right within half a unit of the last place.

    `also` holds other right values, such as the result of working from rounded numbers on the page.
    With `rounded`, rounding is the point, and a more precise answer is not accepted.
    """

    def __init__(
        self,
        label: str,
        key: float,
        *mistakes: Mistake,
        decimals: int,
        also: Iterable[float] = (),
        rounded: bool = False,
        follows: Follows | None = None,
    ) -> None:
        self.label, self.key, self.mistakes, self.follows = label, float(key), mistakes, follows
        self.decimals, self.also, self.rounded = decimals, tuple(also), rounded
        self.precision = _places(decimals)

    def read(self, answer: str) -> Reading:
        return read_number(answer)

    def write(self, value: float) -> str:
        return fixed(value, self.decimals)

    def matches(self, value: float, target: float) -> bool:
        return _agrees(value, target, self.decimals)

    def is_right(self, value: float) -> bool:
        if self.rounded and round(value, self.decimals) != round(value, self.decimals + 6):
            return False
        return self.matches(value, self.key) or any(self.matches(value, other) for other in self.also)

    def diagnose(self, value: Reading) -> Verdict:
        if self.matches(value, self.key):
            return Verdict(False, f"The value agrees. Now round it {self.precision}.", "not-rounded")
        if _agrees_as_typed(value, self.key, self.decimals):
            return _too_few_digits(self.precision)
        for mistake in self.mistakes:
            if _agrees_as_typed(value, mistake.value, self.decimals):
                return Verdict(False, mistake.feedback, mistake.name)
        if self.matches(-value, self.key):
            return Verdict(False, "The size is right. Check the sign.", "wrong-sign")
        return Verdict(False)


class WholeNumber(Number):
    """A count, a rank or an index: right only when exact."""

    def __init__(
        self,
        label: str,
        key: int,
        *mistakes: Mistake,
        also: Iterable[int] = (),
        follows: Follows | None = None,
    ) -> None:
        super().__init__(label, key, *mistakes, decimals=0, also=also, follows=follows)
        self.precision = "a whole number"

    def matches(self, value: float, target: float) -> bool:
        return abs(value - target) < 1e-9

    def diagnose(self, value: Reading) -> Verdict:
        return Verdict(False, "" if value.is_integer() else "The answer is a whole number.")


class Vector(Typed):
    """Several numbers, each to `decimals` places. With `any_order`, they are a set, such as of indices."""

    def __init__(
        self,
        label: str,
        key: Iterable[float],
        *mistakes: Mistake,
        decimals: int,
        also: Iterable[Iterable[float]] = (),
        any_order: bool = False,
        follows: Follows | None = None,
    ) -> None:
        self.label, self.key, self.mistakes, self.follows = label, tuple(map(float, key)), mistakes, follows
        self.decimals, self.also, self.any_order = decimals, [tuple(other) for other in also], any_order
        self.precision = f"{len(self.key)} numbers, " + ("in any order" if any_order else _places(decimals))

    def read(self, answer: str) -> Sequence[Reading]:
        return read_vector(answer, len(self.key))

    def write(self, value: Iterable[float]) -> str:
        return vector(value, self.decimals)

    def matches(self, value: Sequence[float], target: Sequence[float]) -> bool:
        if self.any_order:
            value, target = sorted(value), sorted(target)
        return all(_agrees(x, t, self.decimals) for x, t in zip(value, target, strict=True))

    def is_right(self, value: Sequence[float]) -> bool:
        return self.matches(value, self.key) or any(self.matches(value, other) for other in self.also)

    def diagnose(self, value: Sequence[Reading]) -> Verdict:
        if all(_agrees_as_typed(x, k, self.decimals) for x, k in zip(value, self.key, strict=True)):
            return _too_few_digits(_places(self.decimals))
        if self.matches(value[::-1], self.key):
            return Verdict(False, "The numbers are right, but in the opposite order.", "reversed-order")
        return Verdict(False)


class Direction(Vector):
    """A direction: any non-zero multiple of the key is right."""

    def __init__(self, label: str, key: Iterable[float], *mistakes: Mistake, follows: Follows | None = None) -> None:
        super().__init__(label, key, *mistakes, decimals=3, follows=follows)
        self.precision = f"{len(self.key)} numbers; any multiple will do, within {DIRECTION_DEGREES}°"

    def write(self, value: Iterable[float]) -> str:
        entries = list(value)
        largest = max(entries, key=lambda x: round(abs(x), 9))
        return vector(round(x / largest, self.decimals) for x in entries)

    def matches(self, value: Sequence[float], target: Sequence[float]) -> bool:
        # Dividing by the largest entry first keeps (1e308, −1e308) from overflowing.
        largest = max(map(abs, value))
        if largest == 0:
            return False
        scaled = [x / largest for x in value]
        overlap = abs(sum(x * t for x, t in zip(scaled, target, strict=True)))
        return overlap > math.cos(math.radians(DIRECTION_DEGREES)) * math.hypot(*scaled) * math.hypot(*target)

    def diagnose(self, value: Sequence[Reading]) -> Verdict:
        return Verdict(False, "" if any(value) else "The zero vector points nowhere. Give a non-zero one.")


class FindOne(Typed):
    """Any number or vector with a property. `example` is one that has it.

    `fault` gets the answer, and returns None if the property holds, or else says what is wrong with it.
    """

    def __init__(
        self,
        label: str,
        example: float | Iterable[float],
        fault: Callable[[Any], str | None],
        *mistakes: Mistake,
        decimals: int,
        precision: str = "",
    ) -> None:
        self.form: Typed = (
            Vector(label, example, decimals=decimals)
            if isinstance(example, Iterable)
            else Number(label, example, decimals=decimals)
        )
        self.label, self.key, self.fault, self.mistakes = label, self.form.key, fault, mistakes
        self.precision = precision or self.form.precision

    def read(self, answer: str) -> Any:
        return self.form.read(answer)

    def write(self, value: Any) -> str:
        return self.form.write(value)

    def matches(self, value: Any, target: Any) -> bool:
        return self.form.matches(value, target)

    def is_right(self, value: Any) -> bool:
        return self._fault(value) is None

    def diagnose(self, value: Any) -> Verdict:
        return Verdict(False, self._fault(value) or "")

    def _fault(self, value: Any) -> str | None:
        # At such sizes rounding error, or an overflow, would decide whether the property holds.
        if max(map(abs, value if isinstance(value, Iterable) else [value])) > 1e9:
            return "Those numbers are too large to check reliably. Find an answer with smaller ones."
        return self.fault(value)


class Choice(Part):
    """Pick one option. If several are right, as in a tie, any of them will do.

    Options are shuffled for each learner, unless they have an order of their own.
    """

    def __init__(self, label: str, *options: Option, shuffle: bool = True, follows: Follows | None = None):
        self.label, self.shuffle, self.follows = label, shuffle, follows
        self.options = {option.name: option for option in options}
        if len(self.options) < len(options):
            raise ValueError(f"Two options of “{label}” have the same name.")
        self.key = [option.name for option in options if option.right]

    def order(self, *whose: object) -> list[str]:
        """The options' names as shown: always the same for the same learner, exercise, part and variant."""
        return sorted(self.options, key=lambda name: stable_hash(*whose, name) if self.shuffle else 0)

    def read(self, answer: str) -> Any:
        if answer not in self.options:
            raise Unreadable("That is not one of the options.")
        return answer

    def matches(self, value: Any, target: Any) -> bool:
        return bool(value == target)

    def judge(self, value: Any) -> Verdict:
        option = self.options[value]
        return Verdict(True) if option.right else Verdict(False, option.feedback, option.name)

    @property
    def answer(self) -> str:
        return self.key[0]

    def wrong_answers(self) -> Iterator[tuple[str, str]]:
        return ((name, name) for name, option in self.options.items() if not option.right)


class YesNo(Choice):
    """Whether a computed claim is true. `feedback` is for the student who says the opposite."""

    def __init__(self, label: str, truth: bool, feedback: str, follows: Follows | None = None) -> None:
        yes, no = Option("yes", "Yes", feedback, bool(truth)), Option("no", "No", feedback, not truth)
        super().__init__(label, yes, no, shuffle=False, follows=follows)

    def matches(self, value: str, target: bool) -> bool:
        return value == ("yes" if target else "no")


class GridPick(Choice):
    """Pick one value of a grid, such as of λ, from a list. `right` and each mistake are positions in it."""

    def __init__(self, label: str, grid: Iterable[float], right: Iterable[int], *mistakes: Mistake) -> None:
        right = set(right)
        options = (Option(str(i), brief(value), right=i in right) for i, value in enumerate(grid))
        super().__init__(label, *options, shuffle=False)
        self.mistakes = mistakes

    def judge(self, value: str) -> Verdict:
        if value in self.key:
            return Verdict(True)
        for mistake in self.mistakes:
            if int(value) == mistake.value:
                return Verdict(False, mistake.feedback, mistake.name)
        return Verdict(False)

    def wrong_answers(self) -> Iterator[tuple[str, str]]:
        return ((mistake.name, str(mistake.value)) for mistake in self.mistakes)


class SelectAll(Choice):
    """Tick every right option and no other. The answer is their names, with commas between."""

    precision = "tick all that apply"

    def __init__(self, label: str, *options: Option, shuffle: bool = True) -> None:
        super().__init__(label, *options, shuffle=shuffle)

    def read(self, answer: str) -> frozenset[str]:
        return frozenset(Choice.read(self, name) for name in answer.split(","))

    def judge(self, value: frozenset[str]) -> Verdict:
        for name, option in self.options.items():
            if name in value and not option.right:
                return Verdict(False, option.feedback, name)
        if len(value) < len(self.key):
            return Verdict(False, "What you ticked is true, but so is at least one more.", "incomplete")
        return Verdict(True)

    @property
    def answer(self) -> str:
        return ",".join(self.key)

    def wrong_answers(self) -> Iterator[tuple[str, str]]:
        return ((name, f"{self.answer},{name}") for name, _ in super().wrong_answers())


def _agrees(value: float, target: float, decimals: int) -> bool:
    return abs(value - target) <= 0.5 * 10.0**-decimals * _TIE + 4 * math.ulp(target)


def _agrees_as_typed(value: Reading, target: float, decimals: int) -> bool:
    """Whether `value` is `target` rounded to as many places as were typed. A bare 0 agrees with too much."""
    if value.decimals is None or not value:
        return _agrees(value, target, decimals)
    return _agrees(value, target, min(value.decimals, decimals))


def _too_few_digits(precision: str) -> Verdict:
    return Verdict(False, f"That agrees so far, but has too few digits. Give it {precision}.", "too-few-digits")


def _places(decimals: int) -> str:
    if decimals == 0:
        return "to the nearest whole number"
    return f"to {decimals} decimal place{'s' if decimals > 1 else ''}"
