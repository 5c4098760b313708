"""One declared setting: its flag, its limits, and how a value for it is read and shown."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

import msgspec

from gridplay.declare import Setting
from gridplay.errors import GridplayError

if TYPE_CHECKING:
    from gridplay.settings.schema import Settings

_SWITCH_WORDS = {"on": True, "yes": True, "off": False, "no": False}
_SCOPE_WORDS = {
    "table": "tabular agents",
    "network": "networks",
    "map": "maps",
    "changing": "maps whose walls change",
    "binned": "continuous Gymnasium worlds",
}
_SCOPE_WORDS |= {"even": "networks with even layers", "widths": "networks"}


@dataclass(frozen=True)
class Field:
    name: str
    type: Any
    default: Any
    about: Setting

    @property
    def flag(self) -> str:
        return "--" + (
            self.name.replace(":", " ") if ":" in self.name else self.name.replace("_", "-")
        )

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    @property
    def whole(self) -> bool:
        return self.type in (int, int | None)

    @property
    def scope(self) -> str:
        """Where it applies, in words; empty for everywhere."""
        return " or ".join(_SCOPE_WORDS.get(tag, tag) for tag in self.about.when)

    def applies(self, settings: "Settings") -> bool:
        when, unless = self.about.when, self.about.unless
        if not (when or unless):
            return True
        tags = settings.tags
        return tags.isdisjoint(unless) and not (when and tags.isdisjoint(when))

    def kind_for(self, settings: "Settings") -> str:
        """Which of its lower limits holds, if any does."""
        return next((k for k, _ in self.about.high_for if k in settings.tags), settings.kind)

    def limits(self, kind: str = "") -> tuple[float, float]:
        assert self.about.low is not None and self.about.high is not None
        return self.about.low, dict(self.about.high_for).get(kind, self.about.high)

    def allowed(self, kind: str = "") -> str:
        """The values it takes, in words."""
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.about.low is None:
            return "on or off" if self.type is bool else self.about.form or "text"
        low, high = (f"{limit:,.10g}" for limit in self.limits(kind))
        unset = f", or {self.about.unset}" if self.about.unset else ""
        lower = "" if kind else "".join(f" ({most:,g} for {k})" for k, most in self.about.high_for)
        return f"a {'whole ' * self.whole}number from {low} to {high}{lower}{unset}"

    def parse(self, given: Any, kind: str = "") -> Any:
        """The value that `given`, typed by a person or read from a file, stands for."""
        try:
            value = msgspec.convert(self._tidied(given), self.type, strict=False)
            if value is None or self.about.low is None:
                return value
            low, high = self.limits(kind)
            if low <= value <= high:
                return value
        except ValueError:
            pass
        raise GridplayError(
            f"{self.flag[2:]} must be {self.allowed(kind)}, not {str(given)[:40]!r}."
        )

    def shown(self, value: Any) -> str:
        """The shortest text that `parse` reads as exactly this value."""
        if value is None:
            return self.about.unset
        if isinstance(value, bool):
            return "on" if value else "off"
        return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def _tidied(self, given: Any) -> Any:
        if getattr(given, "ndim", None) == 0:  # a NumPy or PyTorch scalar
            given = given.item()
        if not isinstance(given, str) or self.type is str:
            return given
        word = given.strip().lower().replace("−", "-")
        if self.about.unset and word == self.about.unset:
            return None
        if self.about.low is not None:
            return float(word)
        return _SWITCH_WORDS.get(word, word) if self.type is bool else word.replace("_", "-")
