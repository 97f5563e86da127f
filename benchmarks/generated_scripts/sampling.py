"""Seeded choices of recipes from the ingredients whose libraries are installed."""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple
from functools import cache
from importlib.util import find_spec

from generated_scripts.composing import Recipe, compatible
from generated_scripts.deliveries import ROUTES, WRITERS
from generated_scripts.imports import libraries_of
from generated_scripts.ingredients import Ingredient, Learner, Mitigation, Route, Wiring, Writer
from generated_scripts.learners import LEARNERS
from generated_scripts.mitigations import MITIGATIONS
from generated_scripts.wirings import WIRINGS

INGREDIENTS = (*MITIGATIONS, *LEARNERS, *WIRINGS, *ROUTES, *WRITERS)
SLOW_SHARE = 0.25  # how often a slow ingredient is drawn, against a quick one
GIVE_UP = 1000  # draws in a row that bring nothing new


@cache
def missing_libraries(ingredient: Ingredient) -> frozenset[str]:
    """The packages that the ingredient needs and that are not installed."""
    code = "\n".join(field for field in astuple(ingredient)[1:] if isinstance(field, str))
    return frozenset(name for name in libraries_of(code) if find_spec(name) is None)


@cache
def available(role: type = Ingredient) -> tuple[Ingredient, ...]:
    """The ingredients of that role which can be run here."""
    return tuple(each for each in INGREDIENTS if isinstance(each, role) and not missing_libraries(each))


def left_out() -> str:
    """A sentence on the ingredients that cannot be run here, or an empty string."""
    libraries = sorted({name for each in INGREDIENTS for name in missing_libraries(each)})
    count = len(INGREDIENTS) - len(available())
    return f"{count} ingredients are left out. Not installed: {', '.join(libraries)}." if count else ""


def sample(count: int, seed: int) -> list[Recipe]:
    """Up to `count` recipes with distinct scripts.

    A smaller count gives the start of a larger one, so the two share their cached executions.
    """
    found: dict[str, Recipe] = {}
    draws, idle = _draws(random.Random(seed)), 0
    while len(found) < count and idle < GIVE_UP:
        recipe = next(draws)
        idle += 1
        if recipe.script not in found:
            found[recipe.script], idle = recipe, 0
    return list(found.values())


def covering_sample(seed: int) -> list[Recipe]:
    """A few recipes that between them use every available ingredient where no broken one hides it."""
    rng, wanted, recipes = random.Random(seed), set(available()), []
    idle = 0
    while wanted and idle < GIVE_UP:
        recipe = _draw(rng, wanted)
        shown = {each for each in recipe.ingredients if each.broken or not recipe.broken} if recipe else set()
        idle += 1
        if shown & wanted:
            recipes.append(recipe)
            wanted, idle = wanted - shown, 0
    return recipes


def _draws(rng: random.Random) -> Iterator[Recipe]:
    while True:
        if recipe := _draw(rng):
            yield recipe


def _draw(rng: random.Random, wanted: Collection[Ingredient] = ()) -> Recipe | None:
    """A recipe with at most one broken ingredient, since a second would hide the first. None at a dead end."""
    chosen: list[Ingredient] = []
    for role in (Mitigation, Learner, Wiring, Route, Writer):
        options = available(role)
        if chosen:
            learner = chosen[1] if len(chosen) > 1 else None
            options = [each for each in options if compatible(chosen[0], each, learner)]
        if any(each.broken for each in chosen):
            options = [each for each in options if not each.broken]
        if wanted:
            options = _preferred(options, wanted, chosen)
        if not options:
            return None
        weights = [SLOW_SHARE if getattr(each, "slow", False) else 1 for each in options]
        chosen += rng.choices(options, weights)
    needed = chosen[0].sex_is_input
    return Recipe(*chosen, sex_is_input=rng.random() < 0.5 if needed is None else needed)


def _preferred(
    options: Sequence[Ingredient], wanted: Collection[Ingredient], chosen: Sequence[Ingredient]
) -> Sequence[Ingredient]:
    """The options still wanted, unless a broken ingredient would hide them; otherwise the quick and sound ones."""
    hidden = any(each.broken for each in chosen)
    hides = any(each in wanted for each in chosen)
    fresh = [each for each in options if each in wanted and not hidden and not (each.broken and hides)]
    sound = [each for each in options if not each.broken]
    quick = [each for each in sound if not getattr(each, "slow", False)]
    return fresh or quick or sound
