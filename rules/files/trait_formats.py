"""Traits as people write them: a library's TOML file, and the lines of the form that edits one trait.

The form takes no TOML. Its terms read `stress 1, uses 2, per hunt`, and each effect has a line.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from rules import limits
from rules.catalogue import LibraryIndex, Resolved, Sentence, describe, find, resolve
from rules.catalogue.describing import describe_effect, describe_terms
from rules.catalogue.resolving import library_key
from rules.documents.effect import CHANGES, Effect, effect_model
from rules.documents.library import LIST_OF, Library
from rules.documents.scale import Scale
from rules.documents.trait import Cost, Kind, Trait
from rules.files.mistakes import Mistakes, closest, fold_key, shorten, spellings
from rules.files.reading import read_text, read_toml
from rules.files.trait_words import EFFECTS, TERMS, Phrases
from rules.files.validation import FileContents, FileDraft, file_schema
from rules.files.writing import file_keys, write_toml
from rules.refusal import Refusal

FREE = "free"
NO_EFFECTS = "none"
TERMS_LABEL = "Cost, uses and roll"
EFFECTS_LABEL = "What it does to the numbers"

_TERMS_OFF: FileContents = {
    "cost": {},
    "only_on_success": False,
    "uses": 0,
    "consumed": False,
    "roll": "none",
}
_TERMS = ("only_on_success", "uses", "per", "consumed", "unique", "roll", "skip_roll", "free_if")
_SEVERAL = ("when", "skill", "only", "die", "suits", "keep")
_THRESHOLDS = ("at_least", "below")
_LONGEST_KEY = 3  # in words
_PART = re.compile(r'(?:"(?:[^"]|"")*+"|“[^”]*+”|[^,])++')
_BULLET = re.compile(r"^\s*(?:•|[-*](?= [^\d]))\s*")
_HEADED_LINE = re.compile(r"\s*(gist|scale) *:(.*)\n?", re.IGNORECASE)
_SLIP = 70  # per cent like a key, for a word to count as a misspelling of it
_JARGON = {
    r"`(\w+) = true`": r"“\1”",
    r'`(\w+) = "?([^`"]*)"?`': r"“\1 \2”",
    r'[`"]([^`"]*)[`"]': r"“\1”",
    "(?<=[a-z])_(?=[a-z])": " ",
    "There is no key": "The bot does not know the word",
    "a section with the keys": "a number for one of",
    "(?:a|the same) key(?= such|[.])": "a change",
    "true or false": "yes or no",
    "text in quotes": "a few words",
}
_WORD = re.compile(r"[^\s:=]+")
_AMOUNT_LAST = re.compile(r"([^\d:=]*[a-zA-Z])[ :=]+[+-]?\d\S*")
_AMOUNT_WITHIN = re.compile(r" [+-]?\d\S* +[a-zA-Z]")  # as in a sentence: "deal 2 stress"
_AMOUNT_FIRST = re.compile(r"([+-]?\d\S*) +(\D+)")


def write_library_file(library: Library) -> str:
    return write_toml(file_keys(library), "A library of traits for CAIN.")


def read_library_file(data: bytes) -> Library:
    typed = read_toml(read_text(data, "library", limits.TOML_FILE_BYTES), "library")
    draft = FileDraft(typed, Library, file_schema(Library))
    library = draft.finish()
    for kind, listed in LIST_OF.items():
        names = [trait.name for trait in getattr(library, listed)]
        draft.mistakes.add_repeats(listed, names, partial(library_key, kind))
    draft.mistakes.refuse_if_any()
    if not any(library.traits()):
        raise Refusal("That file holds no trait. Begin each with a heading such as `[[powers]]`.")
    return library


def write_words(trait: Resolved) -> str:
    """Return a trait's text for the form, under a line each for a gist and a scale that are not the catalogue's."""
    shipped = trait.entry.trait if trait.entry else Trait(name=trait.name)
    gist = trait.gist if trait.gist != shipped.gist or trait.text else ""
    scale = ", ".join(_pairs(file_keys(trait.scale))) or NO_EFFECTS
    lines = [f"Gist: {gist}"] * bool(gist) + [f"Scale: {scale}"] * (trait.scale != (shipped.scale or Scale()))
    return "\n".join(filter(None, (*lines, trait.text)))


def _read_words(typed: str) -> FileContents:
    """Split a trait's typed words into its text and any headed lines above it, such as its gist."""
    table: FileContents = {}
    while line := _HEADED_LINE.match(typed):
        key, words, typed = line[1].lower(), line[2].strip(), typed[line.end() :]
        if key == "gist":
            _put(table, key, words)
            continue
        scale: FileContents = {}
        for measure, value in () if fold_key(words) == NO_EFFECTS else _read_pairs(words, Scale.model_fields):
            _put(scale, measure, value)
        _put(table, key, scale)
    return table | {"text": typed}


def write_terms(trait: Resolved) -> str:
    """Return a trait's cost, uses and roll as the line that its form shows."""
    terms = {key: value for key in _TERMS if (value := getattr(trait, key)) and (key != "per" or trait.uses)}
    keys = ", ".join([*(list(_pairs(file_keys(trait.cost))) or [FREE]), *_pairs(terms)])
    words = " ".join(describe_terms(trait))
    words += f" Makes no roll if “{trait.skip_roll}”." * bool(trait.skip_roll)
    return _plainer(words or FREE, keys, "terms")


def write_effects(effects: Iterable[Effect]) -> str:
    """Return effects as the lines that a trait's form shows, one for each."""
    return "\n".join(
        _plainer(
            str(describe_effect(effect, of_domain=False)),
            ", ".join(_pairs(file_keys(effect))),
            "effects",
        )
        for effect in effects
    )


class TypedTrait(NamedTuple):
    """What was typed in a trait's form.

    None means that a box was left as shown, and empty terms or effects are inherited again.
    """

    name: str | None
    text: str | None
    terms: str | None
    effects: str | None


def _plainer(words: str, keys: str, box: str) -> str:
    """Return what a box of the form should show: a card's words if they read back as the keys do, or else the keys."""
    try:
        plain, exact = (
            read_trait(TypedTrait("Trait", None, None, None)._replace(**{box: each}))
            for each in (words, keys)
        )
    except Refusal:
        return keys
    return words if resolve(plain, "ability") == resolve(exact, "ability") else keys


def read_trait(typed: TypedTrait, written: Trait | None = None, shown: Resolved | None = None) -> Trait:
    """Build a trait from its form, or refuse with every mistake.

    `written` has the keys that it had of its own, and `shown` is the full definition that the form showed.
    """
    name, text, terms, effects = _keeping_inherited(typed, written, shown) if shown else typed
    table = file_keys(written) if written else {}
    table["name"] = shown.name if shown and name is None else name or ""
    if text is not None:
        table = {key: value for key, value in table.items() if key not in ("gist", "scale")} | _read_words(
            text
        )
    if shown and name and shown.entry and not find(shown.kind, name):  # its old name gave it these
        table.setdefault("scale", file_keys(shown.scale) or None)
        table.setdefault("gist", shown.gist * (text is None))
        table = {key: value for key, value in table.items() if value or key not in ("gist", "scale")}
    if terms is not None:
        table = {key: value for key, value in table.items() if key not in ("cost", *_TERMS)}
        table |= _read_terms(terms) if terms.strip() else {}
    if effects is not None:
        table.pop("effects", None)
        if lines := [line for line in effects.splitlines() if line.strip()]:
            table["effects"] = [] if fold_key(effects) == NO_EFFECTS else list(map(_read_effect, lines))
    return FileDraft(table, Trait, file_schema(Trait), _FormMistakes("trait")).finish()


def read_form(
    typed: TypedTrait, kind: Kind, written: Trait | None, shown: Resolved | None, library: LibraryIndex
) -> tuple[Trait, list[Sentence]]:
    """Return the trait that a form has been filled in for, and what the bot does with it, for its writer to check.

    "+1D on Force rolls" in a trait with no cost, no limit and nothing else to use it for always holds.
    """
    trait = read_trait(typed, written, shown)
    was_for_use = shown is not None and _is_free_change_to_rolls(shown)
    if (
        typed.effects
        and trait.effects
        and not was_for_use
        and _is_free_change_to_rolls(resolve(trait, kind, library))
    ):
        trait.effects = [
            each if "when" in each.model_fields_set or not each.is_use else _always(each)
            for each in trait.effects
        ]
    if not (typed.terms or typed.effects):
        return trait, []
    said = describe(resolve(trait, kind, library))
    return trait, [*said.does, *said.leaves[:-1]]


def _is_free_change_to_rolls(trait: Resolved) -> bool:
    """Whether using a trait costs nothing, has no limit and does nothing but modify rolls."""
    of_a_use = [each for each in trait.effects if "use" in each.when]
    return (
        bool(of_a_use)
        and not (trait.uses or trait.roll or trait.cost != Cost())
        and all(
            each.changes
            and each.on in ("self", "all")
            and not (each.lasts or each.choice or each.again or each.repeat or each.remind or each.risk < 6)
            and all(CHANGES[key].occasion == "roll" for key in each.changes)
            for each in of_a_use
        )
    )


def _always(effect: Effect) -> Effect:
    """Return a copy of an effect that is always on."""
    return effect_model().model_validate(effect.model_dump(exclude_unset=True) | {"when": "always"})


def with_inherited_keys(renamed: Trait, was: Resolved) -> Trait:
    """Return a renamed trait with all that it inherited under its old name written out as its own."""
    kept = read_trait(TypedTrait(renamed.name, None, None, None), renamed, was)
    return kept.model_copy(
        update={"id": renamed.id, "earned": renamed.earned, "text": renamed.text or kept.text}
    )


def _keeping_inherited(typed: TypedTrait, written: Trait | None, shown: Resolved) -> TypedTrait:
    """Fill a form's untouched boxes with what the trait inherited, if its new name would lose that."""
    if not typed.name or find(shown.kind, typed.name):
        return typed
    alone = resolve((written or Trait(name="-")).model_copy(update={"name": typed.name}), shown.kind)
    had, left = (
        (write_words(each), write_terms(each), write_effects(each.effects)) for each in (shown, alone)
    )
    kept = (
        was if box is None and was != now else box for box, was, now in zip(typed[1:], had, left, strict=True)
    )
    return TypedTrait(typed.name, *kept)


def _pairs(table: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """Yield a trait's keys and values as the form's phrases, such as "uses 2"."""
    for key, value in table.items():
        words = prefix + key.replace("_", " ")
        if isinstance(value, dict):
            yield from _pairs(value, f"{words} ")
        elif isinstance(value, bool):
            yield words if value else f"{words} no"
        elif key == "keep":  # whose results may be any words
            yield 'keep "{}"'.format(" / ".join(value).replace('"', '""'))
        elif isinstance(value, list | tuple):
            yield f"{words} {' / '.join(map(str, value))}"
        elif re.search('[,"“]|^[:=]', str(value)):
            yield '{} "{}"'.format(words, value.replace('"', '""'))
        else:
            yield f"{words} {value}"


def _read_terms(typed: str) -> FileContents:
    """Read the form's line of cost, uses and roll into a trait's keys."""
    table: FileContents = {}
    keys = (*Cost.model_fields, *_TERMS, FREE)
    for key, value in _read_parts(typed, keys, TERMS):
        if key != FREE:
            is_cost = closest(key, spellings(*keys)) in Cost.model_fields  # misspelt or not
            _put(table.setdefault("cost", {}) if is_cost else table, key, value)
    return _TERMS_OFF | ({"uses": 1} if table.keys() & {"per", "consumed"} else {}) | table


def _read_effect(line: str) -> FileContents:
    """Read one line of the form into an effect's keys."""
    table: FileContents = {}
    for key, value in _read_parts(line, effect_model().model_fields, EFFECTS):
        if key in _THRESHOLDS and isinstance(value, str):
            for number, amount in _read_pairs(value, ()):
                _put(table.setdefault(key, {}), number, amount)
        elif key in _SEVERAL and isinstance(value, str):
            _put(table, key, [each.strip() for each in value.split("/")])
        elif key in _SEVERAL and isinstance(value, list):  # plain words list these with commas
            table[key] = [*table.get(key, ()), *value]
        else:
            _put(table, key, value)
    return table


def _put(table: FileContents, key: str, value: object) -> None:
    """Set a key, refusing one that is given twice."""
    if key in table and not (value is True and table[key] is True):
        words = shorten(key.replace("_", " "))
        raise Refusal("“{key}” is given twice. Give it once, or start a new line.", key=words)
    table[key] = value


def _read_parts(line: str, keys: Collection[str], phrases: Phrases) -> Iterator[tuple[str, object]]:
    """Yield the keys and values in a form's line, whose parts are plain words or `key value`."""
    known = spellings(*keys)
    for part in filter(None, map(str.strip, _PART.findall(_BULLET.sub("", line)))):
        if len(part) <= limits.LINE and (said := phrases.read(part)) is not None:
            yield from said
            continue
        [(key, value)] = _read_pairs(part, keys)
        turned = _AMOUNT_FIRST.fullmatch(part)
        if (turned and value != turned[1]) or (key not in keys and not _is_a_slip(part, key, known)):
            raise _not_understood(part, phrases)
        yield key, value


def _is_a_slip(part: str, key: str, known: Mapping[str, str]) -> bool:
    """Whether a part is a misspelt key and its value, for which validation names the nearest."""
    is_short = len(part.split()) <= _LONGEST_KEY and not _AMOUNT_WITHIN.search(part)
    return is_short and closest(key, known, _SLIP) is not None


def _not_understood(part: str, phrases: Phrases) -> Refusal:
    """Build the refusal for a phrase that cannot be read, saying if it belongs in the form's other box."""
    if (TERMS if phrases is EFFECTS else EFFECTS).read(part[: limits.LINE]):
        box = TERMS_LABEL if phrases is EFFECTS else EFFECTS_LABEL
        return Refusal(f"“{{part}}” belongs in the box “{box}”.", part=shorten(part))
    if phrases is TERMS:
        advice = "Write it like “1 burst, once a scene, rolls Force”, or “free”."
    else:
        advice = (
            "Write it like “+1 die on Force rolls if the target is alone” or “heal 1d3 stress”. "
            "Put quotes around a condition that has a comma, and start with “remind” for what the table decides."
        )
    return Refusal(f"The bot does not understand “{{part}}”. {advice}", part=shorten(part))


class _FormMistakes(Mistakes):
    """Says what is wrong in the words of a form, where a file's reader would quote TOML."""

    def add(self, where: str, problem: str, /, **arguments: object) -> None:
        """Note a mistake, reworded for someone who typed into a form and not a file."""
        if arguments.get("typed") == "True":  # a key with nothing after it
            problem = problem.replace(", not “{typed}”", "")
        for name in arguments.keys() & {"reason", "guess"}:
            arguments[name] = _without_jargon(str(arguments[name]))
        if isinstance(choices := arguments.get("choices"), list):
            arguments["choices"] = [str(each).replace("_", " ") for each in choices]
        place = re.sub(r"^effects\[(\d+)]", r"effect \1", where)
        place = re.sub(r"\[.*?]", "", place).replace(".", ", ").replace("_", " ").capitalize()
        super().add(place, _without_jargon(problem), **arguments)


def _without_jargon(message: str) -> str:
    """Reword a message about TOML keys for someone who is using a form."""
    for jargon, plain in _JARGON.items():
        message = re.sub(jargon, plain, message)
    return message


def _read_pairs(line: str, keys: Iterable[str]) -> Iterator[tuple[str, str | bool]]:
    """Yield the `key value` pairs in a line.

    A key with no value is true, and an unknown one is passed on for validation to name the nearest.
    """
    known = spellings(*keys)
    for part in filter(None, map(str.strip, _PART.findall(line))):
        if turned := _AMOUNT_FIRST.fullmatch(part):
            part = f"{turned[2]} {turned[1]}"
        ends = [word.end() for word in _WORD.finditer(part)][:_LONGEST_KEY] or [len(part)]
        end = next((end for end in reversed(ends) if _is_key(part[:end], known)), 0) or _unknown_key_end(
            part, ends
        )
        yield known.get(fold_key(part[:end]), part[:end]), _unquoted(part[end:].lstrip(" :=")) or True


def _unknown_key_end(part: str, ends: list[int]) -> int:
    """Return where an unknown key ends in a phrase: before its number, or else after the first word."""
    numbered = _AMOUNT_LAST.fullmatch(part)
    return numbered.end(1) if numbered else ends[0]


def _is_key(words: str, known: Mapping[str, str]) -> bool:
    """Whether these words are a known key. A capital starts a value, so `tag Length of rope` has the key `tag`."""
    return fold_key(words) in known and not any(word[0].isupper() for word in words.split()[1:])


def _unquoted(value: str) -> str:
    return (
        value[1:-1].replace('""', '"') if len(value) > 1 and value[0] + value[-1] in ('""', "“”") else value
    )
