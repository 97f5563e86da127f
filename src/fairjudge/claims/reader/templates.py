"""Draw labelled sentences from `passages/templates.yaml`, so that every technique is seen under every stance."""

import random
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

_SLOT = re.compile(r"\{(\w+)\}")
_LOOK_ALIKES = 0.15  # real prose has far more of them than of any one technique


class Templates:
    def __init__(self, path: Path, chance: random.Random) -> None:
        self._data: dict[str, Any] = yaml.safe_load(path.read_text(encoding="utf-8"))
        self._chance = chance

    def draw(self, count: int) -> Iterator[tuple[str, str]]:
        """Yield about `count` lines in the passages' format, each with the file whose labels it has."""
        yield from (("mitigations", self._mitigation()) for _ in range(count * 62 // 100))
        yield from (("metrics", self._metric()) for _ in range(count * 28 // 100))
        yield from (("figures", self._figure()) for _ in range(count * 10 // 100))

    def _mitigation(self) -> str:
        techniques, pick = self._data["techniques"], self._chance.choice
        stance, frame = self._frame("stances")
        own, other, rejected = self._chance.sample(list(techniques), 3)
        own = "0" if self._chance.random() < _LOOK_ALIKES else own
        forms, _, rest = pick(techniques[own]["verbs"]).partition(" ")
        slots = {slot: f"{form} {rest}" for slot, form in zip(("do", "does", "did"), forms.split("/"), strict=True)}
        codes = []
        for slot, code, sign in (("name", own, stance), ("other", other, stance), ("rejected", rejected, "-")):
            slots[slot] = pick(techniques[code]["names"])
            if (slot == "name" or f"{{{slot}}}" in frame) and "0" not in (code, sign):
                codes.append(code + sign)
        return self._line(codes, frame, slots)

    def _metric(self) -> str:
        measures = self._data["measures"]
        stance, frame = self._frame("measure_stances")
        codes = self._chance.sample(list(measures), 2 if "{other}" in frame else 1)
        slots = {
            slot: self._chance.choice(measures[code]) for slot, code in zip(("name", "other"), codes, strict=False)
        }
        return self._line(codes if stance == "+" else [], frame, slots)

    def _figure(self) -> str:
        codes, frame = self._frame("figure_stances")
        name = self._chance.choice([name for names in self._data["measures"].values() for name in names])
        value = self._chance.random()
        figure = self._chance.choice([f"{value:.2f}", f"{value:.3f}", f"{value:.0%}", f"{value:.1%}"])
        return self._line([codes], frame, {"name": name, "figure": f"⟦{figure}⟧"})

    def _frame(self, key: str) -> tuple[str, str]:
        return self._chance.choice([(code, frame) for code, frames in self._data[key].items() for frame in frames])

    def _line(self, codes: list[str], frame: str, slots: Mapping[str, str]) -> str:
        people = {"attribute": self._chance.choice(self._data["attributes"])}
        people["group"] = self._chance.choice(self._data["groups"])
        words = _SLOT.sub(lambda slot: people[slot[1]], _SLOT.sub(lambda slot: slots[slot[1]], frame))
        return f"{' '.join(codes) or '0'}\t{words}"
