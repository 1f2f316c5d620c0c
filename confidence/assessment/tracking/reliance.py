"""Which findings rest, however indirectly, on something unsound. It is kept up to date, not recomputed."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from .items import HeldFinding


class Reliance:
    """The findings that rest on at least one for which `unsound` holds. Cycles are safe."""

    def __init__(
        self,
        findings: dict[str, HeldFinding],
        dependants: dict[str, set[str]],
        unsound: Callable[[HeldFinding], bool],
    ):
        self._findings = findings
        self._dependants = dependants
        self.unsound = unsound
        self.ids: set[str] = set()

    def review(self, changed: Iterable[str]) -> None:
        """Look again at `changed` and at what rests on them. Nothing else can have been affected."""
        affected = self._with_dependants(changed)
        self.ids -= affected
        direct = [
            id
            for id in affected
            if any(
                base in self.ids or (base in self._findings and self.unsound(self._findings[base]))
                for base in self._findings[id].rests_on
            )
        ]
        self.ids |= self._with_dependants(direct)

    def _with_dependants(self, ids: Iterable[str]) -> set[str]:
        reached = set(ids)
        waiting = list(reached)
        while waiting:
            for dependant in self._dependants.get(waiting.pop(), ()):
                if dependant not in reached:
                    reached.add(dependant)
                    waiting.append(dependant)
        return reached
