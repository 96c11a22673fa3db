"""The statement of a probabilistic claim, taken apart into its own hypotheses and those that it cites."""

from dataclasses import dataclass

from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.claims.probability.citations import Instance, indices, instance, premises, random_variables
from verify.claims.setting import Setting
from verify.errors import InputError


@dataclass(frozen=True)
class StatementParts:
    """The parts of a probabilistic statement."""

    setting: str
    predictor: tuple[str, ...]  # the variables that describe w
    random: tuple[str, ...]  # the empirical risks, and the quantities of the classes
    instances: tuple[Instance, ...]
    assume: tuple[str, ...]  # the claim's own hypotheses
    model: Setting


def parts_of(statement: Statement, paper: Paper) -> StatementParts:
    """Take the statement apart. Raises InputError unless its last hypotheses are exactly what its citations give."""
    outside = paper.outside
    settings = [id for id, words in outside.predictor.items() if {*words} <= {*statement.variables}]
    if len(settings) != 1:
        raise InputError(outside.no_sample)
    instances = tuple(instance(one, outside) for one in (statement.chance.cite if statement.chance else ()))
    random = random_variables(instances, outside, statement.variables) if statement.chance else []
    if len({*random}) < len(random) or not {*random} <= {*statement.variables} - {*statement.integer}:
        raise InputError("each random quantity must be a real variable of its own")
    for index, pick in indices(instances).items():
        if index in statement.variables or statement.define.get(index) != pick:
            raise InputError(f"the index {index} must be defined as {pick}")

    own = statement.assume[: len(statement.assume) - len(premises(instances, (), random, outside))]
    if (*own, *premises(instances, own, random, outside)) != statement.assume:
        raise InputError("the last hypotheses are not what the cited theorems give")
    [setting] = settings
    return StatementParts(setting, outside.predictor[setting], tuple(random), instances, own, paper.settings[setting])
