"""Declaring a setting once, with its default, range and help, for the API and the commands."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from morfcore.errors import MorfcoreError


class Rule(NamedTuple):
    kind: type  # `object` for a file, or its contents as a Python object
    help: str
    choices: Sequence[str] = ()
    above: float = -math.inf
    below: float = math.inf
    aliases: Mapping[str, str] = MappingProxyType({})  # other spellings of the choices

    def check(self, name: str, value: Any) -> Any:
        """The value as a plain Python object, so that 1 and 1.0 are saved alike."""
        if self.kind is object:
            return value
        accepted = {int: Integral, float: Real}.get(self.kind, self.kind)
        if not isinstance(value, accepted):
            raise MorfcoreError(f"{name} must be of type {self.kind.__name__}, not {value!r}")
        value = self.aliases.get(str(value), value)
        if self.choices and value not in self.choices:
            raise MorfcoreError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}")
        value = self.kind(value)
        if self.kind in (int, float) and not self.above < value < self.below:
            limits = f"above {self.above:g}" + (
                f" and below {self.below:g}" * (self.below < math.inf)
            )
            raise MorfcoreError(f"{name} must be {limits}, not {value}")
        return value


def setting(default: Any, kind: type, help: str, **limits: Any) -> Any:
    return field(default=default, metadata={"rule": Rule(kind, help, **limits)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if value is not None or declared.default is not None:
                checked = declared.metadata["rule"].check(declared.name, value)
                object.__setattr__(self, declared.name, checked)

    def record(self) -> dict[str, Any]:
        """The values for a model file, which notes of another file only that there was one."""
        values = {f: getattr(self, f.name) for f in fields(self)}
        return {
            f.name: True if f.metadata["rule"].kind is object and v is not None else v
            for f, v in values.items()
        }

    @classmethod
    def pick(cls, options: Mapping[str, Any]) -> Self:
        """The settings of this class among `options`."""
        return cls(**{name: options[name] for name in cls.names() if name in options})

    @classmethod
    def names(cls) -> list[str]:
        return [declared.name for declared in fields(cls)]


def refuse_others(options: Mapping[str, Any], user: str, *groups: type[Settings]) -> None:
    """An option is applied or refused, never ignored."""
    known = dict.fromkeys(name for group in groups for name in group.names())
    for name in options:
        if name not in known:
            raise MorfcoreError(f"{user} has no setting {name!r}; it takes {', '.join(known)}")
