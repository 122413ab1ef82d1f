"""The Admin's desk, and the table itself."""

from cogs.cards.card import AMBER, Card
from cogs.cards.events.registry import tell, tells
from cogs.cards.phrases import HANDLING, LEAD_ICONS, fact_name, names
from cogs.controls.buttons import Style
from cogs.controls.screens import AnswerPause, Panel, ShowLeads
from cogs.text.voice import count
from rules.documents.plan import Fact
from rules.events import base, desk
from rules.events.reveals import secret_in
from rules.refusal import Term

_LEAD_EDITED = {
    "added": "✅ Added the lead **{name}**.",
    "edited": "✅ Saved the lead **{name}**.",
    "removed": "Removed the lead **{name}**.",
    "linked": "✅ **{name}** leads to **{other}**.",
    "unlinked": "**{name}** no longer leads to **{other}**.",
}


def warn_unreachable(card: Card, facts: list[Fact]) -> None:
    template = "⚠️ No trail from the opening leads reaches: **{facts}**."
    card.line(template, facts=[fact_name(fact) for fact in facts])


@tells
def _narrated(card: Card, event: base.Narrated) -> None:
    card.quote(event.text)


@tells
def _rewound(card: Card, event: base.Rewound) -> None:
    if event.redo:
        card.head("↪️ Redone")
        tell(card, event.events)
        card.continues, card.replaces_source = "", False  # a redo is news, so it gets a post of its own
        return
    card.head("↩️ Undone")
    card.line("This action, with all that followed from it:")
    action = Card(card.settings)
    for secret in dict.fromkeys(filter(None, map(secret_in, event.events))):
        action.line("{secret}: taken down.", secret=secret)
    tell(action, [each for each in event.events if not secret_in(each)])
    texts = (
        action.title,
        *action.lines,
        *(text for field in action.fields for text in (field.name, field.value)),
    )
    card.lines += ["> " + line.removeprefix("> ") for text in texts for line in text.split("\n") if line]
    card.hint("`/redo` brings it back, with the same dice.")


@tells
def _admin_changed(card: Card, event: desk.AdminChanged) -> None:
    how = "<@{admin}> has taken over as" if event.by == event.admin else "<@{by}> has made <@{admin}>"
    card.line(f"{how} the Admin of this table.", by=event.by, admin=event.admin)
    card.ping(event.admin)


@tells
def _coadmin_changed(card: Card, event: desk.CoadminChanged) -> None:
    if event.removed:
        card.line("<@{user}> is no longer a co-Admin of this table.", user=event.user)
        return
    template = "<@{by}> has made <@{user}> a co-Admin, who sees this table's secrets and can run it."
    card.line(template, by=event.by, user=event.user)
    card.button("Admin panel", Panel(), Style.MAIN)
    card.ping(event.user)


@tells
def _setting_changed(card: Card, event: desk.SettingChanged) -> None:
    card.line(f"`{event.setting}` is now `{event.after.lower()}` (was `{event.before.lower()}`).")


@tells
def _hunt_prepared(card: Card, event: desk.HuntPrepared) -> None:
    card.line("✅ **{title}** is saved. Nobody else sees it until you start it.", title=event.title)


@tells
def _hunt_copied(card: Card, event: desk.HuntCopied) -> None:
    template = "This is a copy of **{title}**, which stays prepared in <#{source}>."
    card.line(template, title=event.title, source=event.source)


@tells
def _prepared_discarded(card: Card, event: desk.PreparedDiscarded) -> None:
    card.line("**{title}** is discarded. `/restore` can bring it back.", title=event.title)


@tells
def _plan_edited(card: Card, event: desk.PlanEdited) -> None:
    fields = [Term(field.replace("_", " ").replace("cat", "CAT")) for field in event.fields]
    card.line("✅ Saved: {fields}." if fields else "Nothing was changed.", fields=fields)


@tells
def _lead_edited(card: Card, event: desk.LeadEdited) -> None:
    card.line(_LEAD_EDITED[event.how], name=event.name, other=event.other)


@tells
def _lead_revealed(card: Card, event: desk.LeadRevealed) -> None:
    template = "{icon}Lead: **{name}**" + (", found through {through}" if event.through else "")
    card.line(template, icon=LEAD_ICONS[event.kind], name=event.name, through=event.through)
    card.quote(event.description)


@tells
def _lead_passed(card: Card, event: desk.LeadPassed) -> None:
    card.line("✉️ The Admin has a lead for **{who}** alone.", who=names(event.to))
    card.button("Read it", ShowLeads(), Style.MAIN)
    card.ping(*[who.id for who in event.to])


@tells
def _lead_confided(card: Card, event: desk.LeadConfided) -> None:
    card.line("✉️ **{name}** went to {who} alone.", name=event.name, who=names(event.to))


@tells
def _lead_shared(card: Card, event: desk.LeadShared) -> None:
    card.line("**{who}** tells the others what they found.", who=event.who)


@tells
def _facts_unreachable(card: Card, event: desk.FactsUnreachable) -> None:
    warn_unreachable(card, event.facts)


@tells
def _safety_changed(card: Card, event: desk.SafetyChanged) -> None:
    card.head("The safety list has changed")
    how = Term("No longer listed") if event.handling == "lifted" else HANDLING[event.handling]
    card.line("**{how}:** {topic}", how=how, topic=event.topic)


@tells
def _pause_called(card: Card, event: desk.PauseCalled) -> None:
    card.interrupts = True
    card.head("⏸️ Pause")
    card.colour = AMBER
    card.content = "Someone has asked for a pause."
    card.line("Someone has asked for a pause. Nobody has to say who, or why.")
    card.line("Take a moment. Do we go on, or skip ahead?")
    card.button("Go on", AnswerPause(), Style.GOOD)
    card.button("Skip ahead", AnswerPause(skip=True), Style.MAIN)


@tells
def _fell_back(card: Card, event: desk.FellBack) -> None:
    card.line(
        "⚠️ Part of this table's record was damaged on the host's disk, so it has gone back to where it was last "
        "whole. Check the board and your sheets."
    )


@tells
def _table_arrived(card: Card, event: desk.TableArrived) -> None:
    card.head("The campaign carries on here")
    origin = "<#{source}>" if event.source else "a file"
    template = f"It has come from {origin}, with {{sheets}}, its settings, safety list and past hunts."
    card.line(template, source=event.source, sheets=count(event.sheets, "sheet"))


@tells
def _table_erased(card: Card, event: desk.TableErased) -> None:
    card.head("This table is erased")
    card.line("Its hunts, log and undo history are gone for good. The players keep their executioners.")


@tells
def _character_erased(card: Card, event: desk.CharacterErased) -> None:
    card.line("**{name}** is erased, which makes room for another executioner.", name=event.name)


@tells
def _forgotten(card: Card, event: desk.Forgotten) -> None:
    card.head("You are forgotten")
    card.line(
        "All that the bot held of you is erased, at {tables}.", tables=count(len(event.tables), "table")
    )
    card.hint("Messages in Discord's channels are Discord's to keep, and a moderator can delete them.")
