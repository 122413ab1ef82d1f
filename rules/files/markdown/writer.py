"""A plan as a Markdown document that loads as the same plan."""

from collections.abc import Iterable, Iterator, Mapping

from rules.data import TYPES
from rules.documents.plan import (
    Entry,
    Handout,
    Lead,
    Plan,
    PreparedClock,
    PreparedOpponent,
    PreparedTask,
    Profile,
    RandomTable,
)
from rules.documents.read_aloud import doubt_about, names_the_admin
from rules.documents.trait import Trait
from rules.files.markdown import escaping
from rules.files.markdown.audience import PUBLIC_CALLOUT
from rules.files.markdown.giveaways import Secret, giveaways
from rules.files.markdown.keywords import SAYS_HIDDEN, is_asked, read_heading
from rules.files.markdown.meanings import guess_meaning
from rules.files.writing import file_keys, table_lines


def write_markdown(plan: Plan, paths: Mapping[str, str]) -> str:
    """Return a plan as a Markdown document. `paths` has each picture's address, by its id."""
    secrets = {secret for secret, _ in giveaways(plan)}
    return "\n\n".join(_vouched(filter(None, _Writer(plan, paths).blocks()), secrets)) + "\n"


def _vouched(blocks: Iterable[str], secrets: set[Secret]) -> Iterator[str]:
    """Yield the blocks, marking as public each quote that loading would hold back for more than its form.

    That is one which tells a secret, or comes after a heading whose name seems to speak of the Admin.
    """
    callout, doubted = f"> {PUBLIC_CALLOUT}\n", False
    for block in blocks:
        doubted |= block.startswith("#") and names_the_admin(block)
        is_plain_quote = block.startswith(">") and not block.startswith(callout)
        held = is_plain_quote and (doubted or any(each.is_told_by(block) for each in secrets))
        yield callout + block if held else block


class _Writer:
    def __init__(self, plan: Plan, paths: Mapping[str, str]) -> None:
        self._plan, self._paths = plan, paths

    def blocks(self) -> Iterator[str]:
        """Yield the Markdown blocks of the whole plan, in order."""
        plan = self._plan
        if plan.title:
            is_unclear = (
                read_heading(plan.title) or guess_meaning(plan.title) or plan.title.startswith("Tab ")
            )
            yield _heading(1, "Title" if is_unclear else "", plan.title)
        yield from map(self._picture, plan.handouts)
        yield from _optional(2, "Incident", plan.incident, plan.incident_notes, guarded=True)
        if plan.notes:
            yield from ("## Notes", escaping.prose(plan.notes, settings=False))
        for profile in plan.anomalies:
            yield from self._anomaly(profile)
        yield from _optional(2, "Palace", plan.palace_description, plan.palace)
        for lead in plan.leads:
            yield from self._lead(lead)
        for opponent in plan.opponents:
            yield from self._opponent(2, "Opponent", opponent)
        for tag in (*plan.clocks, *plan.tasks):
            yield from _tag(tag)
        for table in plan.tables:
            yield from _table(table)
        for level in plan.pressure_levels:
            yield from (f"## Pressure {level.level}", *_texts(level.description, level.notes))
        for section in plan.sections:
            yield f"## Notes: {escaping.name(section.heading)}"
            yield escaping.prose(section.notes, settings=False)

    def _anomaly(self, profile: Profile) -> Iterator[str]:
        """Yield the Markdown blocks for an anomaly and all that belongs to it."""
        yield _heading(2, "Anomaly", profile.name)
        yield from self._pictured(
            profile,
            Type=escaping.setting(profile.type_name),
            Homebrew=profile.type not in TYPES and "yes",
            CAT=str(profile.cat),
            Form=profile.form.title(),
        )
        yield from _optional(3, "Host", profile.host_description, profile.host)
        for number, trauma in enumerate(profile.traumas, 1):
            yield from (
                _heading(3, f"Trauma {number}", trauma.question),
                *_texts(trauma.description, trauma.answer),
            )
        for kind, traits in (("Domain", profile.domains), ("Affliction", profile.afflictions)):
            for trait in traits:
                yield from _trait(3, kind, trait)
        for move in profile.moves:
            yield from _entry(3, "Move", move)
        for target in profile.targets:
            yield from _entry(3, "Target", target)
        for trace in profile.traces:
            yield from self._opponent(3, "Trace", trace)
        if profile.pressure:
            yield from ("### Pressure", escaping.prose(profile.pressure, rows=True))
        yield from _optional(3, "Out of control", "", profile.out_of_control)

    def _lead(self, lead: Lead) -> Iterator[str]:
        """Yield the Markdown blocks for a lead, with its links as settings."""
        links = {
            key.capitalize().replace("_", " "): ", ".join(
                f"[[{escaping.name(each.name)}]]" for each in linked
            )
            for key, linked in self._plan.links_of(lead).items()
        }
        gives = ", ".join(fact.replace("answer", "answer ") for fact in lead.gives)
        yield _heading(2, lead.kind.title(), lead.name)
        yield from self._pictured(lead, Opening=lead.opening and "yes", Gives=gives, **links)

    def _opponent(self, level: int, kind: str, opponent: PreparedOpponent) -> Iterator[str]:
        """Yield the Markdown blocks for an opponent, with its reactions and traits."""
        yield _heading(level, kind, opponent.name)
        yield from self._pictured(
            opponent,
            Kind=opponent.kind,
            CAT=str(opponent.cat or ""),
            Tag="/".join(map(str, opponent.lengths)),
            Stress="/".join(map(str, opponent.stress or ())),
        )
        for reaction in opponent.reactions:
            die = f"1-{reaction.die}".removesuffix("-1") if reaction.die < 6 else ""
            yield from _entry(level + 1, "Reaction", reaction, Die=die)
        for trait in opponent.traits:
            yield from _trait(level + 1, "Trait", trait)

    def _pictured(self, part: Profile | Lead | PreparedOpponent, **settings: str | bool) -> Iterator[str]:
        """Yield the Markdown for a part's settings, handouts, portrait and texts."""
        yield _settings(**settings, Handouts=" ".join(filter(None, map(self._picture, part.handouts))))
        if part.portrait in self._paths:
            yield f"![]({self._paths[part.portrait]})"
        yield from _texts(part.description, part.notes, guarded=isinstance(part, Profile))

    def _picture(self, handout: Handout) -> str:
        """Return a handout as a Markdown image, or "" if it has no address."""
        path = self._paths.get(handout.picture)
        return f"![{escaping.name(handout.name)}]({path})" if path else ""


def _heading(level: int, kind: str, name: str) -> str:
    """Write a Markdown heading such as `## Kind: name`."""
    written = escaping.heading_name(
        name, dashes=level > 1 and not (kind.startswith("Trauma") and is_asked(name))
    )
    return f"{'#' * level} {': '.join(filter(None, (kind, written)))}"


def _settings(**settings: str | bool) -> str:
    """Return a `- Key: value` line for each setting that is not empty."""
    return "\n".join(f"- {key}: {value}" for key, value in settings.items() if value)


def _texts(description: str, notes: str, *, rows: bool = False, guarded: bool = False) -> tuple[str, str]:
    """Return a part's description as a Markdown quote, and its notes as plain Markdown.

    `guarded` notes stand where a reader guesses at titles and labels.
    """
    written, notes = escaping.prose(description), escaping.prose(notes, rows=rows)
    lines = [PUBLIC_CALLOUT] * bool(doubt_about(written)) + written.split("\n")
    quoted = (f"> {line}".rstrip() for line in lines)
    return "\n".join(quoted) if description else "", escaping.unguessable(notes) if guarded else notes


def _optional(level: int, kind: str, description: str, notes: str, *, guarded: bool = False) -> Iterator[str]:
    """Yield a heading with its description and notes, or nothing if both are empty."""
    if description or notes:
        yield from (_heading(level, kind, ""), *_texts(description, notes, guarded=guarded))


def _entry(level: int, kind: str, entry: Entry, **settings: str | bool) -> Iterator[str]:
    """Yield the Markdown for a named part: its heading, settings and texts."""
    yield from (
        _heading(level, kind, entry.name),
        _settings(**settings),
        *_texts(entry.description, entry.notes),
    )


def _tag(tag: PreparedTask) -> Iterator[str]:
    """Return the Markdown blocks for a prepared clock or task."""
    ticks = tag.ticks if isinstance(tag, PreparedClock) else ""
    unclear = SAYS_HIDDEN.search("\n".join((tag.name, tag.description, tag.notes)))
    hidden = "yes" if tag.hidden else "no" if unclear else ""
    return _entry(2, "Clock" if ticks else "Task", tag, Length=str(tag.length), Ticks=ticks, Hidden=hidden)


def _table(table: RandomTable) -> Iterator[str]:
    """Yield the Markdown blocks for a random table and its rows."""
    yield from (_heading(2, "Table", table.name), *_texts(table.description, table.notes, rows=True))
    plain = table.faces == len(table.rows)
    yield "\n".join(
        (f"{faces[0]}. " if plain else f"- {faces[0]}{f'-{faces[-1]}' * (len(faces) > 1)}: ")
        + escaping.row(row.text)
        for faces, row in table.numbered()
    )


def _trait(level: int, kind: str, trait: Trait) -> Iterator[str]:
    """Yield the Markdown blocks for a trait, with its cost and effects in a TOML fence."""
    yield from (_heading(level, kind, trait.name), *_texts(trait.text, trait.notes))
    mechanics = {
        key: value for key, value in file_keys(trait).items() if key not in ("name", "text", "notes")
    }
    if mechanics:
        toml = "\n".join(table_lines(mechanics)).strip()
        # Comments and links are looked for before the fence is.
        for mark in ("%%", "<!", "![", "<a"):
            toml = toml.replace(mark, rf"\u{ord(mark[0]):04x}{mark[1]}")
        yield f"```toml\n{toml}\n```"
