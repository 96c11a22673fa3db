"""Settings: variables, their ranges, and definitions over them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from verify.claims.files import Declarations, SettingEntry, Texts, listed
from verify.claims.python_values import formula_text, name_text
from verify.claims.scope import LOSSES, PLAIN_BUILT_INS, Scope, heads_of, replaces_loss, signature
from verify.errors import InputError, excerpt, located, suggestion
from verify.formula.calls import USAGE
from verify.formula.parser import in_ascii, is_name, parse
from verify.formula.text import text
from verify.formula.tree import conjuncts, name, walk

MAX_VARIABLES, MAX_DEFINITIONS = 200, 500  # of one claim or setting


@dataclass(frozen=True)
class Setting:
    """What claims share. Its fields are the keys of a [[setting]], together with those of the settings below it."""

    variables: tuple[str, ...] = ()
    integer: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    ranges: tuple[str, ...] = ()
    define: Mapping[str, str] = field(default_factory=dict)
    default: Mapping[str, str] = field(default_factory=dict)
    requires: Mapping[str, str] = field(default_factory=dict)
    depends: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # what the variables stand for

    def scope(self) -> Scope:
        """Its variables and definitions, with which formulas are written out."""
        return Scope.of(self.variables, self.define)

    def defines(self, head: str) -> bool:
        """Whether it has a definition with this name."""
        return head in heads_of(self.define)

    def overridden(self, overrides: Mapping[str, str]) -> "Setting":
        """The setting with those of --set's definitions that replace something in it."""
        known = (key for key in overrides if self.defines(signature(key)[0]) or replaces_loss([key]))
        return self.redefined({key: overrides[key] for key in known})

    def redefined(self, define: Mapping[str, str]) -> "Setting":
        """The setting with these definitions added, each in the place of any with the same name."""
        self.refuse_capture(define)
        merged = {signature(key)[0]: (in_ascii(key), body) for key, body in (*self.define.items(), *define.items())}
        return replace(self, define=dict(merged.values()))

    def refuse_capture(self, keys: Iterable[str]) -> None:
        """Raise InputError if a new name or function would take the place of a built-in that the setting uses."""
        for head, parameters in map(signature, keys):
            is_built_in = head in PLAIN_BUILT_INS or (head in USAGE and head not in LOSSES)
            if is_built_in and head not in self.variables and not self.defines(head) and self._uses(head, parameters):
                raise InputError(f"the setting uses the built-in {USAGE.get(head, head)}; choose another name")

    def _uses(self, built_in: str, parameters: tuple[str, ...]) -> bool:
        ranges, scope = [*map(parse, (*self.ranges, *self.default.values()))], self.scope()
        parts = walk(*ranges, *(definition.body for definition in scope.definitions.values()))
        if any(part.op == built_in and len(part.args) == len(parameters) for part in parts):
            return True
        return built_in in PLAIN_BUILT_INS and built_in in scope.uses(*ranges, *map(name, scope.definitions))


def _names(typed: Texts) -> tuple[str, ...]:
    return tuple(map(in_ascii, listed(typed)))


def declared(base: Setting, entry: Declarations) -> Setting:
    """The base with an entry's own variables and definitions. A definition may replace one of the base."""
    integer, depends = _names(entry.integer), {in_ascii(word): _names(others) for word, others in entry.depends.items()}
    new = [*integer, *_names(entry.real)]
    if len(new) > MAX_VARIABLES or len(entry.define) + len(entry.replace) > MAX_DEFINITIONS:
        raise InputError(f"it is past the limit of {MAX_VARIABLES} variables and {MAX_DEFINITIONS} definitions")
    heads = [signature(key)[0] for key in (*entry.define, *entry.replace)]
    for head in heads[len(entry.define) :]:
        if not base.defines(head):
            hint = suggestion(head, base.scope().definitions) or " For a new name, use define."
            raise InputError(f"replace: the setting has no definition '{head}'.{hint}")
    for word in new:
        if not is_name(word) or word == "pi":
            raise InputError(f'{excerpt(word)} cannot be a variable; list plain names, as in real = ["x", "y"]')
        if base.defines(word):
            raise InputError(f"'{word}' is already defined in the setting; choose another name")
    base.refuse_capture(new)
    if twice := [word for word, count in Counter([*base.variables, *new, *heads]).items() if count > 1]:
        raise InputError(
            f"'{twice[0]}' is declared twice, here or in the setting; to fix a variable, assume NAME == VALUE"
        )
    setting = replace(
        base.redefined(entry.define | entry.replace),
        variables=(*base.variables, *new),
        integer=(*base.integer, *integer),
        depends={**base.depends, **depends},
    )
    for word, others in depends.items():
        for other in (word, *others):
            if other not in setting.variables and (other == word or not setting.defines(other)):
                raise InputError(f"depends: {excerpt(other)} is no variable.{suggestion(other, setting.variables)}")
    return setting


def extended(base: Setting, entry: SettingEntry) -> Setting:
    """The setting that a [[setting]] table makes of its base."""
    setting = declared(base, entry)
    scope, requires = setting.scope(), {in_ascii(word): condition for word, condition in entry.requires.items()}
    with located("default"):
        for condition in listed(entry.default):
            scope.condition(condition)
            if not equations(scope, [condition]):
                raise InputError(f"{excerpt(condition)} gives no variable a value; write NAME == FORMULA")
    for key, words, known in (
        ("optional", _names(entry.optional), setting.variables),
        ("requires", requires, scope.definitions),
    ):
        for word in words:
            if word not in known:
                raise InputError(f"{key}: unknown name {excerpt(word)}.{suggestion(word, known)}")
    return replace(
        setting,
        optional=(*base.optional, *_names(entry.optional)),
        ranges=(*base.ranges, *listed(entry.assume)),
        default={**base.default, **equations(scope, listed(entry.default))},
        requires={**base.requires, **requires},
        notes=(*base.notes, entry.note) if entry.note else base.notes,
    )


def equations(scope: Scope, conditions: Iterable[str]) -> dict[str, str]:
    """The parts NAME == FORMULA of some conditions, looking through the names of conditions."""
    found: dict[str, str] = {}
    pending, seen = [parse(condition) for condition in conditions], set()
    while pending:
        for part in conjuncts(pending.pop(0)):
            if part.op == "==" and part.args[0].op == "name" and part.args[0].label in scope.variables:
                found.setdefault(part.args[0].label, text(part.args[1]))
            elif part.op == "name" and part.label in scope.definitions and part not in seen:
                seen.add(part)
                pending.append(scope.definitions[part.label].body)
    return found


def assignments(options: Iterable[str], *, flag: str = "--set") -> dict[str, str]:
    """The formula for each name, from options of the form NAME=FORMULA."""
    found: dict[str, str] = {}
    for option in options:
        key, equals, formula = (part.strip() for part in in_ascii(option).partition("="))
        with located(f"{flag} {excerpt(option.strip())}"):
            if not equals:
                raise InputError("write NAME=FORMULA, as in gamma=1/2")
            if key in found:
                raise InputError(f"'{key}' is set twice; keep one")
            signature(key)
            parse(formula)
        found[key] = formula
    return found


def require_parameters(overrides: Iterable[str], names: Iterable[str]) -> None:
    """Refuse a --set with another number of parameters than its name has in `names`: variables and keys of `define`."""
    known = sorted(set(map(signature, names)))
    for key in overrides:
        head, given = signature(key)
        forms = [parameters for word, parameters in known if word == head]
        if forms and len(given) not in map(len, forms):
            count = len(forms[0])
            takes = f"{count or 'no'} parameter{'s' * (count != 1)}"
            form = f"{head}({', '.join(forms[0])})" if count else head
            raise InputError(f'--set {key}: {head} takes {takes}; write --set "{form}=FORMULA"')


def overrides_of(values: Mapping[str, object] | None) -> dict[str, str]:
    """The `set` argument of the Python functions as text, like that of --set."""
    named = ((name_text("set", key), value) for key, value in (values or {}).items())
    return assignments(f"{key}={formula_text(f'set {key}', value)}" for key, value in named)
