"""Declaring a setting once, with its default, range and help, for the API and the commands."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, NoReturn, Self, TypeVar, dataclass_transform

from morfcore.errors import MorfcoreError
from morfcore.keywords import DESCRIPTIONS

Function = TypeVar("Function", bound=Callable[..., Any])


class Setting:
    """The declaration of one setting.

    `kind` is its type; `object` stands for a file, or for its contents as a Python object. A
    number must lie strictly between `above` and `below`. `metavar` names its value in `--help`.
    """

    def __init__(
        self,
        default: Any,
        kind: type,
        help: str,
        *,
        choices: Sequence[str] = (),
        aliases: Mapping[str, str] | None = None,
        above: float = -math.inf,
        below: float = math.inf,
        metavar: str = "",
    ) -> None:
        self.default, self.kind, self.help, self.metavar = default, kind, help, metavar
        self.choices, self.aliases, self.above, self.below = choices, aliases or {}, above, below

    def __get__(self, _instance: object, _owner: type) -> Any:
        return self.default

    def describe(self, with_choices: bool) -> str:
        """The help, with the default unless the help tells of it."""
        text = self.help
        if with_choices and len(self.choices) > 1:
            text += f"; one of {', '.join(self.choices)}"
        if self.kind is not bool and self.default not in (None, "", ()):
            text += f" (default: {self.default})"
        return text

    def check(self, name: str, value: Any) -> Any:
        """The value as a plain Python object, so that 1 and 1.0 are saved alike."""
        if self.kind is object or (value is None and self.default is None):
            return value
        accepted: Any = {int: Integral, float: Real, tuple: list | tuple}.get(self.kind, self.kind)
        if not isinstance(value, accepted):
            raise MorfcoreError(f"{name} must be of type {self.kind.__name__}, not {value!r}")
        value = self.kind(self.aliases.get(str(value), value))
        if self.choices:
            check_choice(name, value, self.choices)
        if self.kind in (int, float) and not self.above < value < self.below:
            raise MorfcoreError(f"{name} must be {self._range()}, not {value}")
        return value

    def _range(self) -> str:
        if self.kind is int:
            upper = f"to {int(self.below) - 1:,}" if self.below < math.inf else "up"
            return f"from {int(self.above) + 1} {upper}"
        upper = f" and below {self.below:g}" if self.below < math.inf else ""
        return (f"above {self.above:g}" if self.above >= 0 else "0 or more") + upper


def setting(default: Any, kind: type, help: str, **limits: Any) -> Any:
    """A `Setting`, which type checkers take for a value of the field's own type."""
    return Setting(default, kind, help, **limits)


# Not a dataclass: importing that module, and building each class, took a fifth of a small job.
@dataclass_transform(kw_only_default=True)
class Settings:
    """Immutable values for the `setting`s of a subclass. The others have their defaults."""

    declared: ClassVar[dict[str, Setting]] = {}
    left_out: ClassVar[Collection[str]] = ()  # inherited settings that must keep their defaults

    def __init_subclass__(cls) -> None:
        members = (item for base in reversed(cls.__mro__) for item in vars(base).items())
        cls.declared = {
            name: one
            for name, one in members
            if isinstance(one, Setting) and name not in cls.left_out
        }

    def __init__(self, **values: Any) -> None:
        refuse_others(values, type(self).__name__, type(self))
        for name, declared in self.declared.items():
            vars(self)[name] = declared.check(name, values.get(name, declared.default))
        self.check()

    def __setattr__(self, name: str, _value: object) -> NoReturn:
        raise AttributeError(f"{name} cannot change; call `replace`")

    def check(self) -> None:
        """Refuse values that do not go together."""

    def replace(self, **values: Any) -> Self:
        """A copy with some values changed."""
        return type(self)(**vars(self) | values)

    def record(self) -> dict[str, Any]:
        """The values for a model file, which notes of another file only that there was one."""
        return {
            name: True if self.declared[name].kind is object and value is not None else value
            for name, value in vars(self).items()
        }

    @classmethod
    def pick(cls, options: Mapping[str, Any]) -> Self:
        """The settings of this class among `options`."""
        return cls(**{name: options[name] for name in cls.declared if name in options})


def listing_keywords(title: str) -> Callable[[Function], Function]:
    """A decorator that lists a function's settings in its docstring, above the first example."""

    def decorate(function: Function) -> Function:
        text, prompt, examples = (function.__doc__ or "").partition(">>>")
        indent = text[len(text.rstrip(" ")) :]
        listed = DESCRIPTIONS[title].replace("\n    ", f"\n{indent}")
        function.__doc__ = f"{text}Keyword Args:{listed}\n\n{indent}{prompt}{examples}"
        return function

    return decorate


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is not among the choices."""
    if value not in choices:
        raise MorfcoreError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def refuse_others(options: Mapping[str, Any], user: str, *groups: type[Settings]) -> None:
    """An option is applied or refused, never ignored."""
    known = dict.fromkeys(name for group in groups for name in group.declared)
    for name in options:
        if name not in known:
            listed = ", ".join(known) or "none"
            raise MorfcoreError(f"{user} has no setting {name!r}; it takes {listed}")
