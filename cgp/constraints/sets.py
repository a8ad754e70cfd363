"""Mutation sets are the normal form, narrowed by type, less all that no finite tree can use.

A *slot* is an argument of a function, or the root. A *place* is an argument of one instance of a
function, or the root: a slot together with a type. In a run, a node's `op` is an instance.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgp.constraints.normal_form import ROOT, NormalForm
from cgp.constraints.rules import Constraints, Rule
from cgp.trees.language import Language
from push.errors import PushError

Weights = NDArray[np.float64]  # [slot, label]
Mask = NDArray[np.bool_]

_MOST_CAUSES = 12
_LIST_THEM = ". In FTSPEC every slot starts empty; `T_ROOT = *` and `T_(*)[*] = *` allow all labels"


def _pairs(table: Mask) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return what `np.nonzero` does. This is much quicker on a table that is mostly false."""
    return np.divmod(np.flatnonzero(table), table.shape[1])


class MutationSets:
    """`allowed` says which labels suit each slot, and `fits` which instances suit each place."""

    def __init__(self, constraints: Constraints, language: Language) -> None:
        form = NormalForm(constraints, language)
        self.language, self.slots, self.first_slot = language, form.slots, form.first_slot
        self.types, self.root_type, self.instances = form.types, form.root_type, form.instances
        self.label = np.array([instance.label for instance in self.instances])
        self.arity = np.array(language.arities)[self.label]
        self.first_place = 1 + np.cumsum(self.arity) - self.arity
        slots, self.place_types = [ROOT], [form.root_type]
        for label, arguments, _ in self.instances:
            slots += [form.first_slot[label] + index for index in range(len(arguments))]
            self.place_types += arguments
        self.slot = np.array(slots)
        self._owner = np.repeat(np.arange(len(self.instances)), self.arity)  # of places 1 and up
        codes = {name: code for code, name in enumerate([form.root_type, *form.types])}
        results = np.array([codes[instance.result] for instance in self.instances])
        returns = np.arange(1 + len(form.types))[:, None] == results  # [type, instance]
        given = self.by_place(form.allowed)
        given &= returns[[codes[name] for name in self.place_types]]
        unlisted = Rule("allow") in constraints.rules and not form.allowed.any(axis=1).all()
        self.fits, self.removed = self._useful(given, "the constraints", _LIST_THEM * unlisted)
        self.allowed = np.zeros_like(form.allowed)
        places, instances = _pairs(self.fits)
        self.allowed[self.slot[places], self.label[instances]] = True
        self.weights: Weights = np.zeros(form.weights.shape)
        self.weights[self.allowed] = weights = form.weights[self.allowed]
        if not weights.all():
            self._useful(self.live(self.weights), "the weights above 0")

    def by_place(self, table: NDArray[Any]) -> NDArray[Any]:
        """Spread a table of slots and labels over places and instances."""
        return table.take(self.label, axis=1)[self.slot]

    def live(self, weights: Weights) -> Mask:
        """Return what fits and can be drawn. A label of weight 0 is valid, but is never drawn."""
        return self.fits & self.by_place(weights > 0)

    def least_sizes(self, fits: Mask) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the fewest nodes in a tree, by [height limit, instance] and [height limit, place].

        It is infinite where there is no such tree. The last row holds for every greater height too.
        """
        by_instance, by_place = [np.where(self.arity == 0, 1.0, np.inf)], []
        places, instances = _pairs(fits)
        while True:
            by_place.append(np.full(len(fits), np.inf))
            np.minimum.at(by_place[-1], places, by_instance[-1][instances])
            taller = 1.0 + np.bincount(self._owner, by_place[-1][1:], len(self.instances))
            if np.array_equal(taller, by_instance[-1]):
                return np.array(by_instance), np.array(by_place)
            by_instance.append(taller)

    def shares(self, weights: Weights) -> dict[str, dict[str, float]]:
        """Return, for each slot in use, its labels' weights, scaled to add up to 1."""
        labels = np.array(self.language.labels, object)
        return {
            name: dict(zip(labels[allowed], (row[allowed] / row.sum()).tolist(), strict=True))
            for name, row, allowed in zip(self.slots, weights, self.allowed, strict=True)
            if row.any()
        }

    def instance_name(self, instance: int) -> str:
        label, arguments, result = self.instances[instance]
        signature = f"({' '.join(arguments)}) = {result}" if self.types and arguments else ""
        return self.language.labels[label] + signature

    def place_name(self, place: int) -> str:
        kind = f" of type {self.place_types[place]}" if self.types else ""
        return self.slots[self.slot[place]] + kind

    def _useful(self, fits: Mask, source: str, advice: str = "") -> tuple[Mask, dict[str, str]]:
        """Return what some finite tree can use, and the reason for each instance that none can."""
        finite, fillable = (np.isfinite(table[-1]) for table in self.least_sizes(fits))
        if not fillable[ROOT]:
            causes = self._why(ROOT, fits, fillable)
            raise PushError(f"{source} admit no finite tree: {causes}{advice}")
        useful = np.zeros(fits.shape, bool)
        used = np.zeros_like(finite)
        waiting = [ROOT]
        while waiting:
            place = waiting.pop()
            useful[place] = fits[place] & finite
            for instance in (useful[place] > used).nonzero()[0].tolist():
                used[instance] = True
                first = self.first_place[instance]
                waiting += range(first, first + self.arity[instance])
        removed = {}
        for instance in np.flatnonzero(~used).tolist():
            reason = "no slot that the root leads to allows it"
            if not finite[instance]:
                cause = self._why(self._blocked(instance, fillable), fits, fillable)
                reason = f"useless, as {cause}"
            removed[self.instance_name(instance)] = reason
        return useful, removed

    def _why(self, place: int, fits: Mask, fillable: Mask) -> str:
        causes = [*islice(self._causes(place, fits, fillable), _MOST_CAUSES + 1)]
        return "; ".join(causes[:_MOST_CAUSES] + ["and so on"] * (len(causes) > _MOST_CAUSES))

    def _causes(self, place: int, fits: Mask, fillable: Mask) -> Iterator[str]:
        """Yield why no finite tree fits a place, in a chain that ends at an empty slot or loops."""
        seen = set()
        while place not in seen:
            seen.add(place)
            members = np.flatnonzero(fits[place]).tolist()
            if not members:
                yield f"slot {self.place_name(place)} allows no label"
                return
            names = ", ".join(dict.fromkeys(self.language.labels[self.label[i]] for i in members))
            yield f"slot {self.place_name(place)} allows only {names}"
            place = self._blocked(members[0], fillable)
        yield "so it never ends in a terminal"

    def _blocked(self, instance: int, fillable: Mask) -> int:
        first = int(self.first_place[instance])
        return first + int(fillable[first : first + self.arity[instance]].argmin())
