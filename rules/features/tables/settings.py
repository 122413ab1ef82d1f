"""Who runs a table, its settings, and its safety tools."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from rules import limits
from rules.context import Actor, Context
from rules.dice import Dice
from rules.documents.preferences import Handling, Pace, Preferences, Vocabulary
from rules.events.base import Public
from rules.events.tables import (
    AdminChanged,
    CoadminChanged,
    PauseCalled,
    SafetyChanged,
    SafetyTouched,
    SettingChanged,
)
from rules.intents import Action, AdminAction
from rules.mechanics.anomaly import resizing
from rules.mechanics.random_hunts.rolled_parts import reword
from rules.mechanics.random_hunts.safety_list import entries_touched
from rules.names import fold, pick, tidy_line
from rules.refusal import Refusal
from rules.state.table import Desk, Table, check_not_moved


def check_in_charge(desk: Desk, actor: Actor) -> None:
    """Refuse anyone but the main Admin or a member with Manage Server. A co-Admin is refused too."""
    if actor.id != desk.admin and not actor.manages_server:
        raise Refusal(
            "Only the Admin, <@{admin}>, or a member with Manage Server can do that.", admin=desk.admin
        )


class AppointAdmin(Action):
    interlude = True

    user: int

    def apply(self, context: Context) -> None:
        admin = context.desk.admin
        if admin is None:
            raise Refusal("This table has no Admin to replace. Whoever uses `/hunt start` becomes one.")
        check_in_charge(context.desk, context.actor)
        if self.user == admin:
            raise Refusal("<@{admin}> is the Admin already.", admin=admin)
        desk = context.edit_desk()
        desk.admin, desk.coadmins = self.user, [each for each in desk.coadmins if each != self.user]
        context.emit(AdminChanged(admin=self.user, by=context.actor.id))


class SetCoadmin(Action):
    """Add or remove a co-Admin. One may also remove themselves."""

    interlude = True

    user: int
    remove: bool = False

    def apply(self, context: Context) -> None:
        desk = context.edit_desk()
        if desk.admin is None:
            raise Refusal(
                "This table has no Admin yet. Whoever uses `/hunt start` or `/hunt prep` becomes one."
            )
        if not (self.remove and self.user == context.actor.id):
            check_in_charge(desk, context.actor)
        if self.user == desk.admin:
            raise Refusal("<@{user}> is the Admin. `/hunt admin` hands the table over.", user=self.user)
        if self.remove != (self.user in desk.coadmins):
            why = "<@{user}> is not a co-Admin here." if self.remove else "<@{user}> is a co-Admin already."
            raise Refusal(why, user=self.user)
        if self.remove:
            desk.coadmins = [each for each in desk.coadmins if each != self.user]
        else:
            limits.check_room(desk.coadmins, limits.COADMINS, "co-Admins at a table")
            desk.coadmins = [*desk.coadmins, self.user]
        context.emit(CoadminChanged(user=self.user, by=context.actor.id, removed=self.remove))


class ChangeSettings(Action):
    role = "host"
    stays_private = True
    interlude = True

    vocabulary: Vocabulary | None = None
    execution_base: Literal[6, 7, 8] | None = None
    tension_fills: Literal["third", "fourth"] | None = None
    out_of_control: Literal["past_six", "at_six"] | None = None
    overflow: Literal["at_cap", "over_cap"] | None = None
    pace: Pace | None = None
    plain: bool | None = None
    supplements: bool | None = None

    def apply(self, context: Context) -> None:
        with changing_preferences(context) as preferences:
            for setting in self.__struct_fields__:
                if (value := getattr(self, setting)) is not None:
                    setattr(preferences.settings, setting, value)
        if not context.public:
            raise Refusal("The table is set so already. `/table settings` alone shows every setting.")


class Pause(Action):
    secret = True

    def without_change(self, table: Table, actor: Actor, dice: Dice) -> list[Public]:
        """Return the event that calls a safety pause, which is never stored."""
        return [PauseCalled()]


class LimitTopic(Action):
    """Add a topic to the table's safety list, anonymously."""

    secret = True
    stays_private = True
    interlude = True
    logged = False

    topic: str
    handling: Handling = "leave_out"

    def apply(self, context: Context) -> None:
        topic = tidy_line(self.topic)
        if not fold(topic):
            raise Refusal("That topic is empty. Name what to leave out.")
        topics = context.desk.safety
        topic = next((known for known in topics if fold(known) == fold(topic)), topic)
        if topics.get(topic) in (self.handling, "leave_out"):  # nobody can soften another's limit
            raise Refusal("That topic is on the list already. `/safety show` has the list.")
        if topic not in topics:
            limits.check_room(topics, limits.SAFETY_TOPICS, "safety topics")
        with changing_preferences(context, by_play=True) as preferences:  # so that no writer is recorded
            preferences.add_topics({topic: self.handling})


class LiftLimit(AdminAction):
    """Take a topic off the table's safety list."""

    interlude = True
    logged = False

    topic: str

    def apply(self, context: Context) -> None:
        topic = pick(self.topic, [(known, known) for known in context.desk.safety], "safety topic")
        with changing_preferences(context) as preferences:
            del preferences.safety[topic]


@contextmanager
def changing_preferences(context: Context, *, by_play: bool = False) -> Iterator[Preferences]:
    """Yield the table's preferences to edit, and then announce each setting and safety topic that changed."""
    check_not_moved(context.desk)
    before = context.desk.preferences
    with resizing(context):
        after = context.edit(before, by_play=by_play)
        yield after
        for setting, old in before.settings:
            if (new := getattr(after.settings, setting)) != old:
                context.emit(SettingChanged(setting=setting, before=str(old), after=str(new)))
        for topic in before.safety | after.safety:
            if after.safety.get(topic) != before.safety.get(topic):
                context.emit(SafetyChanged(topic=topic, handling=after.safety.get(topic) or "lifted"))
    _fit_rolled_hunts(context, before, after)


def _fit_rolled_hunts(context: Context, before: Preferences, after: Preferences) -> None:
    """Put the table's rolled hunts in a new vocabulary, and warn if the running one touches a new safety topic."""
    hunt, vocabulary = context.game.running, after.settings.vocabulary
    if vocabulary != before.settings.vocabulary:
        for plan in (*([hunt.plan] if hunt else []), *context.table.each_prepared()):
            if plan.rolled.stamps:
                reword(context.edit(plan, by_play=True), vocabulary)
    if hunt and (topics := entries_touched(hunt.plan, sorted(after.safety.keys() - before.safety.keys()))):
        context.prompt(SafetyTouched(title=hunt.plan.label, topics=topics))
