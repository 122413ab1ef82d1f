"""Items from Foundry's CAIN system (diabeatz96/cain), whether in an actor, a compendium or an export of homebrew."""

import re
from collections.abc import Mapping
from html import unescape

from rules.catalogue import find
from rules.catalogue.entries import spelling
from rules.documents.effect import LARGEST
from rules.documents.scale import MEASURES
from rules.documents.trait import Kind
from rules.files.validation import FileContents, whole_number
from rules.importers.fields import Fields
from rules.importers.tool_names import catalogue_name, name_in_group
from rules.importers.trait_texts import TraitText, TraitTexts, stated_terms, unwrapped, usable_name

TASK = "agendaTask"

# An item's type: its kind of trait, and the key of its own text. Every type has a `description` too.
_TYPES: dict[str, tuple[Kind, str]] = {
    "blasphemy": ("defiance", "description"),
    "blasphemyPower": ("power", "powerDescription"),
    "agenda": ("agenda", "description"),
    "agendaAbility": ("ability", "abilityDescription"),
    "sinMark": ("mark", "description"),
    "sinMarkAbility": ("mark", "abilityDescription"),
    "item": ("gear", "description"),
    "affliction": ("affliction", "afflictionDescription"),
    "domain": ("domain", "domainDescription"),
    "bond": ("virtue", "virtueName"),
    "bondAbility": ("bond", "abilityDescription"),
}
# The keys under which an item lists the ids of others, and what its text calls those.
_MEMBERS = {
    "unboldedTasks": "Items",
    "boldedTasks": "Bold items",
    "abilities": "Abilities",
    "powers": "Powers",
}
_MOST_USES = 20
_MOST_BURSTS = 3  # for a power that takes several
_NUMBERED = re.compile(r"Ability (\d) (.+)")  # a mark's
# The compendium closes one with ">". The prose often repeats the measure after it.
_SCALE_MARK = re.compile(
    r"\{(?:<|&lt;)CAT(?P<operation>[/*+-]\d)?(?:>|&gt;) ++(?P<measure>\w++)(?: ++(?P<step>[+-]?\d\d?))?[}>]"
    r"(?: (?:in )?(?P=measure)\b)?"
)
_BREAK = re.compile(r"<(?:br|hr) ?/?>|</(?:p|li|div|h\d|blockquote|tr)>|<[ou]l>")
_BULLET = re.compile(r"<li\b[^<>]*+>")
_TAG = re.compile(r"</?[a-z][^<>]*+>")
_LINK = re.compile(r"@\w++\[[^\[\]]*+]\{([^{}]*+)}")  # to another document


def is_item(document: Fields) -> bool:
    """Whether a JSON object has the keys of a Foundry item."""
    return document.has("name", "type", "system")


def type_of(item: Fields) -> str:
    """Take an item's type, spelt as Foundry spells it."""
    written = item.text("type")
    return next((each for each in (*_TYPES, TASK) if spelling(each) == spelling(written)), written)


def read_items(items: list[Fields], texts: TraitTexts) -> None:
    """Read items for a library. A defiance or an agenda of the table's own names its members in its text."""
    keyed = [(item.text("_id"), type_of(item), usable_name(item.text("name")), item) for item in items]
    names = {key: name for key, _, name, _ in keyed}
    found, owners = [], dict[str, str]()
    for key, type_, name, item in keyed:
        system = item.part("system")
        members = {label: system.texts(listed) for listed, label in _MEMBERS.items()}
        owners |= {member: name for ids in members.values() for member in ids}
        if name and (trait := read_item(key, type_, name, system)):
            if not find(trait.kind, trait.name):
                trait.text = "\n".join([trait.text, *_member_lines(members, names)]).strip()
            found.append((key, trait))
        elif type_ != TASK:
            texts.leave_out(f"{name} ({type_})")
    for key, trait in found:
        trait.group = owners.get(key, trait.group)
        texts.found.append(trait)


def _member_lines(members: Mapping[str, list[str]], names: Mapping[str, str]) -> list[str]:
    """Return a line for each labelled list of item ids, naming those that are known."""
    named = {label: [names[key] for key in ids if key in names] for label, ids in members.items()}
    return [f"{label}: {' · '.join(listed)}" for label, listed in named.items() if listed]


def read_item(key: str, type_: str, name: str, system: Fields) -> TraitText | None:
    """Read one item, which has the id `key`. Return None if that type of item is no trait."""
    if type_ not in _TYPES:
        return None
    kind, own_text = _TYPES[type_]
    if kind == "gear" and find("recreation", name):
        kind = "recreation"
    keywords = ", ".join(system.words("keywords"))
    belongs_to = system.text("blasphemyType")
    if numbered := _NUMBERED.fullmatch(name):
        name = f"{numbered[2]} {numbered[1]}"
    name = (
        catalogue_name("foundry", kind, key)
        or catalogue_name("foundry", kind, name)
        or name_in_group(kind, name, belongs_to)
    )
    paragraphs = [keywords, *(plain_text(system.text(each)) for each in (own_text, "description"))]
    paragraphs += [f"Stricture: {plain_text(each)}" for each in system.words("strictures")]
    if (price := system.number("scripValue")) > 0 and not find(kind, name):
        paragraphs.append(f"Price: {price} scrip.")
    text = "\n".join(filter(None, paragraphs))
    return TraitText(kind, name, text, terms=_terms(system, keywords), group=belongs_to)


def _terms(system: Fields, keywords: str) -> FileContents:
    """Read an item's cost and uses. A power with none of its boxes ticked keeps the usual burst."""
    said = stated_terms(", ".join(word for word in keywords.split(",") if "/" in word))[0]
    uses = whole_number(said.get("uses")) or 0
    terms: FileContents = (
        {"uses": uses, "per": said["per"]} if "per" in said and 0 < uses <= _MOST_USES else {}
    )
    is_bonds = system.has("requiresPsycheBurst")  # whose `psycheBurstCost` is a number
    bursts = system.number("psycheBurstCost") if is_bonds else int(system.flag("psycheBurstCost"))
    if system.flag("psycheBurstMultCost"):
        terms["cost"] = {"bursts": 1, "up_to": _MOST_BURSTS}
    elif not bursts and (system.flag("psycheBurstNoCost") or system.flag("isPassive")):
        terms["cost"] = {}
    elif system.flag("requiresPsycheBurst"):
        terms["cost"] = {"bursts": max(1, min(bursts, LARGEST))}
    elif (kit := system.number("kitPoint")) > 0:
        terms["cost"] = {"kit": min(kit, LARGEST)}
    return terms


def plain_text(html: str) -> str:
    """Return Foundry's rich text as plain text, with its marks for a scale as ours."""
    html = _BULLET.sub("• ", _BREAK.sub("\n", _LINK.sub(r"\1", with_our_marks(html))))
    return unwrapped(unescape(_TAG.sub("", html)))


def with_our_marks(text: str) -> str:
    """Rewrite each mark such as `{<CAT> range 2}` as `{CAT+2 range}`, which is worked out for whoever reads it."""

    def rewrite(mark: re.Match[str]) -> str:
        operation, step = mark["operation"] or "", int(mark["step"] or 0)
        if operation.startswith(("+", "-")):
            operation, step = "", step + int(operation)
        measure = "range" if mark["measure"].startswith("distance") else mark["measure"]
        words = f"CAT{operation}{f'{step:+}' if step else ''} {measure}"
        return f"{{{words}}}" if operation in ("", "/2") and abs(step) < 10 and measure in MEASURES else words

    return _SCALE_MARK.sub(rewrite, text)
