"""The steps of a proof script as numbered sentences. Formulas stand between backticks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from verify.claims.script import Script, Step, numbered
from verify.render.found_lemmas import listed


@dataclass(frozen=True)
class ProofLine:
    """One step of a script, in words."""

    number: str  # empty for an abbreviation
    depth: int
    words: str  # to follow "Apply USE" directly, if the step uses a theorem
    use: str = ""
    why: str = ""

    @property
    def sentence(self) -> str:
        """All that it says, for an output that does not link to the theorem."""
        return (self.use and f"Apply {self.use}") + self.words + (self.why and f" Here {self.why}.")


def proof_lines(steps: Script, prefix: str = "", outer: dict[str, str] | None = None) -> Iterator[ProofLine]:
    """A line for each step, nested ones included. `prefix` and `outer` give the numbers of the enclosing steps."""
    numbers = dict(outer or {})
    for number, step in numbered(steps, prefix):
        named = [step.by] if isinstance(step.by, str) else step.by or ()
        earlier = ", ".join(numbers.get(id, id) for id in named)
        words = _words(step) + (f" (from {earlier})" if earlier else "")
        words += "." + (step.defines and f" This comes before the hypothesis `{step.defines}`, to show it defined.")
        yield ProofLine(
            "" if step.let or step.lemmas else number,
            prefix.count("."),
            re.sub(r"\s+", " ", words),
            step.use,
            step.why,
        )
        yield from proof_lines(step.steps, f"{number}.", numbers)
        numbers[step.id] = number


def _words(step: Step) -> str:
    def equations(values: dict[str, str]) -> str:
        return ", ".join(f"`{key}` = `{value}`" for key, value in values.items())

    match step.rule:
        case "let":
            return f"Write {equations(step.let)}"
        case "use":
            return (f" at {equations(step.at)}" if step.at else "") + (step.have and f" to get `{step.have}`")
        case "suppose":
            return f"Suppose `{step.suppose}`. Then " + (f"`{step.have}`" if step.have else "the goal holds")
        case "induction":
            goal = f"`{step.have}`" if step.have else "the goal holds"
            return f"By induction on `{step.induction}` from `{step.start}`, {goal}"
        case "identity":
            return f"By calculation, `{step.identity}`"
        case "lemmas":
            return f"The steps may draw on {listed(step.lemmas)}"
        case "tends":
            return (
                f"As `{step.point}` → ∞, `{step.tends}` tends to `{step.to}`, since it is within `{step.within}` of "
                f"that for `{step.point} >= {step.start}`"
            ) + (step.at_most and f". There it is at most `{step.at_most}`, and so is its limit")
        case "boxes":
            sides = listed([f"`{word}` in {_interval(*ends)}" for word, ends in step.over.items()])
            return f"By ball arithmetic{sides and ' on boxes that cover '}{sides}, `{step.boxes}`"
        case "mean_value":
            (a, b), t = step.between, step.point
            return (
                f"By the mean value theorem, `{step.mean_value}` changes between `{t}` = `{a}` and `{t}` = `{b}` "
                f"at the rate of its derivative at some point `{t}` between them"
            )
    return f"We have `{step.have}`"


def _interval(low: str, high: str) -> str:
    return ("(−∞" if low == "-inf" else f"[{low}") + ", " + ("∞)" if high == "inf" else f"{high}]")
