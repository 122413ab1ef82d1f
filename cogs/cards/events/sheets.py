"""What happens to executioners."""

from cogs.cards.card import RED, Card, Upload
from cogs.cards.events.registry import tells
from cogs.cards.harm_phrases import workings
from cogs.cards.phrases import names, number_name
from cogs.controls.buttons import Button, Style
from cogs.controls.screens import AmendHarmForm, ConfirmLoss, CreateForm, DebriefForm, ShowAdvances, ShowSheet
from cogs.controls.trait_screens import LookUp
from cogs.text.voice import Markup, count
from rules.actions.campaign import RecoverRemains
from rules.actions.condition import ClearHook
from rules.actions.fate import Defy, PlaceMark, SettleOverflow
from rules.catalogue.libraries import trait_key
from rules.effects.marks import FREE_CHOICE, locations
from rules.events import sheets
from rules.names import handle
from rules.refusal import Term
from rules.state.base import Who
from rules.state.sheet import HOOK_LENGTH

MOST_AMEND_BUTTONS = 3

_SEATED = {
    "joined": "**{who}** joins the hunt.",
    "new": "**{who}** joins the hunt.",
    "created": "**{who}** reports for duty.",
    "imported": "**{who}** arrives, sheet in hand.",
    "restored": "**{who}** is as they were before their sheet was replaced.",
    "put_away": "**{who}** is put away, unharmed.",
    "moved": "**{who}** has gone to another table.",
    "back": "**{who}** is back.",
    "away": "**{who}** is away. Votes, rounds and group effects skip them.",
    "left": "**{who}** leaves the hunt. Their sheet is kept.",
    "removed": "**{who}** is removed from the table.",
    "retired": "**{who}** retires.",
}
_HARMED = {
    "stress": "💢 **{who}** takes {amount} stress{why}",
    "nonlethal": "💢 **{who}** takes {amount} nonlethal stress{why}",
    "injury": "🩸 **{who}** takes an injury",
}
_GAINED = {
    "mark": "{who} gains a strain mark: **{name}**",
    "evolved": "{who} evolves a strain mark: **{name}**",
    "affliction": "{who} is afflicted: **{name}**",
    "condition": "{who} is left with: **{name}**",
    "ability": "{who} gains an ability: **{name}**",
    "power": "{who} gains a power: **{name}**",
    "defiance": "{who} gains a defiance: **{name}**",
    "bold_item": "{who} gains a bold agenda item: **{name}**",
    "gear": "**{who}** buys **{name}**",
    "item": "{who} pulls out **{name}**",
}
_WRITTEN = {
    "learnt": "✅ {who} has the {kind} **{name}**.",
    "reworded": "✅ {who}'s {kind} **{name}** is saved.",
    "forgotten": "✅ {who} no longer has the {kind} **{name}**. `/restore` can bring it back.",
}
_EARNED = {
    "survived": Term("staying alive"),
    "agenda": Term("an agenda item"),
    "bold": Term("a bold item"),
    "hurt": Term("being hurt"),
}


def dying_buttons(card: Card, who: Who, whose: str | None = None) -> None:
    card.button("{who}: defy fate", Defy(who=who.id, whose=whose), Style.MAIN, who=who.name)
    card.button("{who}: accept death…", ConfirmLoss(way="dying", who=who.id), Style.DANGER, who=who.name)


def overflow_buttons(card: Card, who: Who, whose: str | None = None) -> None:
    card.button("{who}: resist", SettleOverflow(who=who.id, whose=whose), Style.MAIN, who=who.name)
    card.button("{who}: give up…", ConfirmLoss(way="overflow", who=who.id), Style.DANGER, who=who.name)


def place_mark_menu(card: Card, who: Who, whose: str | None = None) -> None:
    places = [
        card.option(each, PlaceMark(location=handle(each), who=who.id, whose=whose)) for each in locations()
    ]
    card.menu("{who}: where is the mark?", places, who=who.name)


@tells
def _seated(card: Card, event: sheets.Seated) -> None:
    card.line("**{who}** is in for the next hunt." if event.for_next else _SEATED[event.how], who=event.who)
    if event.how == "new":
        card.hint("Every skill is 1 for now. You can play like that, or fill in the sheet.")
        card.button("Fill in my sheet", CreateForm(offered_to=event.who.id), Style.MAIN)
        card.button("Copy from paper", CreateForm(existing=True, offered_to=event.who.id))
    elif event.how in ("created", "imported"):
        card.button("My sheet", ShowSheet())


@tells
def _pay_waits(card: Card, event: sheets.PayWaits) -> None:
    card.line("**{who}** has yet to choose, and is paid as a survivor only if they live.", who=event.who)
    card.button("My sheet", ShowSheet(), Style.MAIN)
    card.ping(event.who.id)


@tells
def _number_changed(card: Card, event: sheets.NumberChanged) -> None:
    most = "" if event.maximum is None else f"/{event.maximum}"
    was = "" if event.before == event.after else f" (was {event.before})"
    card.tally(event.who, f"**{card.voice.own(number_name(event.number))} {event.after}{most}**{was}")


@tells
def _sheet_edited(card: Card, event: sheets.SheetEdited) -> None:
    card.line("✅ {who}'s sheet is saved.", who=event.who)


@tells
def _sheet_handed_back(card: Card, event: sheets.SheetHandedBack) -> None:
    card.line(
        "Here is {who}'s sheet. `/sheet import` brings it back.",
        who=event.who,
    )
    card.upload = Upload("sheet.toml", event.file.encode())


@tells
def _renamed(card: Card, event: sheets.Renamed) -> None:
    card.line("{before} now goes by **{name}**.", before=event.before, name=event.name)


@tells
def _harmed(card: Card, event: sheets.Harmed) -> None:
    why = workings(card.voice.say, event.amount, event.changes)
    card.about(event.who, _HARMED[event.kind], amount=event.amount, why=why)
    label = "Amend {who}'s injury" if event.kind == "injury" else "Amend {who}'s stress"
    labels = [control.label for control in card.controls if isinstance(control, Button)]
    if len(labels) < MOST_AMEND_BUTTONS and card.voice.label(label, who=event.who.name) not in labels:
        amend = AmendHarmForm(who=event.who.id, harm=event.id)
        card.controls.append(Button(card.voice.label(label, who=event.who.name), amend, spare=4))


@tells
def _harm_amended(card: Card, event: sheets.HarmAmended) -> None:
    card.head(
        "{who}'s harm is amended from {before} to {after}",
        who=event.who,
        before=event.before,
        after=event.after,
    )


@tells
def _brink_reached(card: Card, event: sheets.BrinkReached) -> None:
    card.colour = RED
    card.line("**{who} is on the brink of death.** Any more lethal harm kills.", who=event.who)


@tells
def _death_looms(card: Card, event: sheets.DeathLooms) -> None:
    if any(isinstance(each, Button) and each.intent == Defy(who=event.who.id) for each in card.controls):
        return  # an earlier hit of the same action has asked
    card.colour = RED
    card.line("☠️ **{who} is dying**, and has to choose.", who=event.who)
    card.hint("Defying fate clears stress and steps back from the brink, at the price of a strain overflow.")
    card.new_row()
    dying_buttons(card, event.who)
    card.ping(event.who.id)


@tells
def _death_averted(card: Card, event: sheets.DeathAverted) -> None:
    card.about(event.who, "**{who} defies fate**" if event.defied else "**{who} is not dying after all**")


@tells
def _died(card: Card, event: sheets.Died) -> None:
    card.colour = RED
    card.line("☠️ **{who} becomes an Imago.**" if event.imago else "☠️ **{who} is dead.**", who=event.who)
    card.button("New executioner", CreateForm(), Style.MAIN)


@tells
def _overflowed(card: Card, event: sheets.Overflowed) -> None:
    card.colour = RED
    card.line("**{who} suffers a strain overflow**, and has to choose.", who=event.who)
    card.hint("Resisting rolls 1d6 + marks, and holds on 6 or less. Failing or giving up makes an Imago.")
    card.new_row()
    overflow_buttons(card, event.who)
    card.ping(event.who.id)


@tells
def _resisted(card: Card, event: sheets.Resisted) -> None:
    card.head("{who} resists, and holds" if event.passed else "{who} resists, and fails", who=event.who)
    template = "🎲 **{die}** + {marks} for marks = **{total}**"
    card.line(template, die=event.die, marks=event.marks, total=event.die + event.marks)


@tells
def _gained(card: Card, event: sheets.Gained) -> None:
    card.about(event.who, _GAINED[event.what], name=event.name)
    if (event.what, event.name) == ("mark", FREE_CHOICE):
        card.hint("Pick its place, and its ability is rolled.")
        place_mark_menu(card, event.who)


@tells
def _mark_ability_rolled(card: Card, event: sheets.MarkAbilityRolled) -> None:
    next_one = ", which they have, so it is the next" * event.repeated
    card.line(f"🎲 **{{die}}** for its ability{next_one}: **{{name}}**", die=event.die, name=event.name)
    card.button("Look up {name}", LookUp(name=trait_key("mark", event.name)), name=event.name)


@tells
def _scrip_noted(card: Card, event: sheets.ScripNoted) -> None:
    template = f"**{{who}}** {'earns' if event.amount > 0 else 'spends'} {abs(event.amount)} scrip"
    card.about(event.who, template)
    card.quote(event.reason)


@tells
def _trait_written(card: Card, event: sheets.TraitWritten) -> None:
    template = _WRITTEN[event.how].replace("{kind}", event.kind)
    card.line(template, who=event.who, name=event.name)


@tells
def _hook_changed(card: Card, event: sheets.HookChanged) -> None:
    hook = card.voice.say(
        "**{name} {after}/{length}**", name=event.name, after=event.after, length=HOOK_LENGTH
    )
    if event.before is None:
        card.about(event.who, "🪝 {who} gains a hook: {hook}", hook=hook)
    else:
        card.tally(event.who, Markup(f"hook {hook} (was {event.before})"))


@tells
def _hook_due(card: Card, event: sheets.HookDue) -> None:
    card.line(
        "🪝 {who}'s hook **{name}** is full, so its consequence is due.", who=event.who, name=event.name
    )
    card.quote(event.consequence)
    clear = ClearHook(name=handle(event.name), who=event.who.id, whose=event.whose)
    card.button("Clear {name}", clear, name=event.name)


@tells
def _cleared(card: Card, event: sheets.Cleared) -> None:
    card.line(f"{{who}} is rid of the {event.what} **{{name}}**.", who=event.who, name=event.name)


@tells
def _session_ended(card: Card, event: sheets.SessionEnded) -> None:
    card.head("The session ends")


@tells
def _debrief_opened(card: Card, event: sheets.DebriefOpened) -> None:
    card.head("Debrief")
    card.line("The XP questions wait for {who}.", who=names(event.waiting))
    card.hint("Anyone who is away can answer later, here or with `/debrief`.")
    card.new_row()
    card.button("Answer the XP questions", DebriefForm(session=event.session), Style.MAIN)
    card.ping(*[who.id for who in event.waiting])


@tells
def _debriefed(card: Card, event: sheets.Debriefed) -> None:
    card.about(event.who, "**{who}** earns XP for {what}", what=[_EARNED[each] for each in event.earned])


@tells
def _remains_asked(card: Card, event: sheets.RemainsAsked) -> None:
    card.line("Was {who}'s body recovered? That pays each survivor 1 XP and 1 scrip.", who=event.who)
    card.button("{who} was recovered", RecoverRemains(id=event.id), who=event.who.name)


@tells
def _remains_recovered(card: Card, event: sheets.RemainsRecovered) -> None:
    later = "" if event.paid else " The survivors are paid for it when the hunt ends."
    card.line("**{who}'s body is recovered.**" + later, who=event.who)
    if event.absent:
        card.line(
            "Not paid yet: {absent} who left this table. `/hunt join` here pays them, until the next hunt.",
            absent=count(event.absent, "survivor"),
        )


@tells
def _advance_ready(card: Card, event: sheets.AdvanceReady) -> None:
    card.hint("{who} has enough XP for an advance.", who=event.who)
    card.button("Advance…", ShowAdvances(), Style.MAIN)


@tells
def _advanced(card: Card, event: sheets.Advanced) -> None:
    card.head("{who} advances", who=event.who)
