"""The lemmas that the search made for a proof, numbered and in words. Formulas stand between backticks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec import structs

from verify.claims.claim import Statement
from verify.claims.scope import signature
from verify.claims.script import Script, every_step
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import ZERO, Node, substitute
from verify.kernel.proof import FOUND, Lemma
from verify.kernel.replay import lemmas_used

LEMMA = "Lemma "


@dataclass(frozen=True)
class Paragraph:
    """One lemma that the search found, in words."""

    label: str  # such as "Lemma 2"
    statement: str
    argument: str  # empty if the statement says why it holds
    steps: Script  # with labels in the place of the found lemmas' ids


@dataclass(frozen=True)
class Outline:
    """A proof as a reader is shown it: its steps, and its found lemmas under numbers instead of ids."""

    steps: Script  # with labels; none if all that the script does is name found lemmas
    paragraphs: tuple[Paragraph, ...]  # each lemma after the first that uses it
    source: str  # what the conclusion follows from
    theorems: tuple[str, ...]  # the other claims and fixed facts that the steps and those lemmas use


def outline(steps: Script, lemmas: Mapping[str, Lemma]) -> Outline:
    """The outline of a script, with the found lemmas that it reaches without passing through another claim."""
    labels: dict[str, str] = {}
    pending = lemmas_used(steps)[::-1]
    while pending:
        if (key := pending.pop()).startswith(FOUND) and key in lemmas and key not in labels:
            labels[key] = f"{LEMMA}{len(labels) + 1}"
            pending += lemmas_used(lemmas[key].steps)[::-1]
    paragraphs = tuple(_paragraph(key, lemmas, labels) for key in labels)
    reached = (step for script in (steps, *(lemmas[key].steps for key in labels)) for step in every_step(script))
    theorems = tuple({key: None for step in reached for key in (step.use, *step.lemmas) if key and key not in labels})
    if len(steps) == 1 and steps[0].lemmas and labels.keys() >= {*steps[0].lemmas}:
        return Outline((), paragraphs, listed([labels[key] for key in steps[0].lemmas]), theorems)
    source = "these steps" if steps else "the hypotheses and the fixed facts"
    return Outline(_labelled(steps, labels), paragraphs, source, theorems)


def listed(names: Sequence[str]) -> str:
    """Names joined by commas and "and". Labels of lemmas are merged, as in "Lemmas 2, 3 and 5"."""
    if len(names) > 1 and all(name.startswith(LEMMA) for name in names):
        return "Lemmas " + listed(sorted((name.removeprefix(LEMMA) for name in names), key=lambda n: (len(n), n)))
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _labelled(steps: Script, labels: Mapping[str, str]) -> Script:
    return tuple(
        structs.replace(
            step,
            use=labels.get(step.use, step.use),
            lemmas=tuple(labels.get(key, key) for key in step.lemmas),
            steps=_labelled(step.steps, labels),
        )
        for step in steps
    )


def _paragraph(key: str, lemmas: Mapping[str, Lemma], labels: Mapping[str, str]) -> Paragraph:
    lemma = lemmas[key]
    stated, idea, steps = _stated(lemma.statement), _idea(lemma), _labelled(lemma.steps, labels)
    needs = [labels[need] for need in lemmas_used(lemma.steps) if need in labels]
    if slope := _slope(lemma.steps, lemmas, labels):
        function, label = slope
        others = listed([need for need in needs if need != label])
        argument = f"{idea}, because {function} is the left side in {label}." + (others and f" See also {others}.")
        return Paragraph(labels[key], f"{stated}.", argument, steps)
    idea += f" ({listed(needs)})" if needs else ""
    if idea.startswith("By "):
        return Paragraph(labels[key], f"{stated}, by {idea.removeprefix('By ')}.", "", steps)
    return Paragraph(labels[key], f"{stated}.", idea and f"{idea}.", steps)


def _stated(statement: Statement) -> str:
    if statement.hypotheses:
        return f"If {listed([f'`{source}`' for source in statement.hypotheses])}, then `{statement.show}`"
    words = listed([f"`{word}`" for word in statement.variables])
    return f"For all {words}, `{statement.show}`" if words else f"We have `{statement.show}`"


def _idea(lemma: Lemma) -> str:
    """Its title, which need not spell out the left side again."""
    idea, left = lemma.title.removesuffix("."), _compared_with_zero(lemma.statement)
    for key, body in (item for step in lemma.steps for item in step.let.items()):
        if parse(body) is left:
            idea = idea.replace(f"`{key}` = `{body}`", f"`{key}` be the left side")
    return idea


def _compared_with_zero(statement: Statement) -> Node | None:
    show = parse(statement.show)
    return show.args[0] if show.op in (">", ">=") and show.args[1] is ZERO else None


def _slope(steps: Script, lemmas: Mapping[str, Lemma], labels: Mapping[str, str]) -> tuple[str, str] | None:
    """If the only mean value step is followed by a lemma on the sign of the derivative: f′ or −f′, and that lemma."""
    places = [index for index, step in enumerate(steps[:-2]) if step.mean_value]
    functions = [signature(key)[0] for step in steps for key in step.let]
    if len(places) != 1 or len(functions) != 1:
        return None
    sign, value = steps[places[0] + 1 : places[0] + 3]
    if sign.use in labels and value.identity and (left := _compared_with_zero(lemmas[sign.use].statement)):
        there = substitute(left, {word: parse(source) for word, source in sign.at.items()})
        for minus, derivative in (("", there), ("−", -there)):
            if parse(value.identity).args[1:] == (parse(text(derivative)),):
                return f"{minus}{functions[0]}′", labels[sign.use]
    return None
