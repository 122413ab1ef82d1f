"""How the rules say no."""


class Term(str):
    """A game word passed into a template: it follows the table's vocabulary and is not escaped."""

    __slots__ = ()


class Refusal(Exception):
    """Why an action cannot happen, and what to do instead.

    The template is our text and the arguments may be a user's, so they stay apart until they are shown.
    """

    def __init__(self, template: str, /, **arguments: object) -> None:
        super().__init__(template)
        self.template = template
        self.arguments = arguments

    def __str__(self) -> str:
        shown = {
            key: ", ".join(map(str, value)) if isinstance(value, list | tuple) else value
            for key, value in self.arguments.items()
        }
        return self.template.format_map(shown)


class NotJoined(Refusal):
    """The caller has to join the table first."""


class NotAlive(Refusal):
    """The executioner is dead or has become an Imago, so their player needs another."""


class InAnotherHunt(Refusal):
    """The character that would join is in a running hunt elsewhere."""

    def __init__(self, character: str, name: str, table: int) -> None:
        super().__init__("{name} is in a running hunt in <#{table}>.", name=name, table=table)
        self.character = character


class NameUnknown(Refusal):
    """A player who has a character here has joined under a name that none of theirs has."""


class NameClash(Refusal):
    """The character that would join has the name of another player's."""

    def __init__(self, character: str, name: str) -> None:
        super().__init__(
            "Another executioner here is called {name}. Yours can join under another name.", name=name
        )
        self.character = character


class NearMiss(Refusal):
    """A name that would make a new trait looks like a slip for a known one."""

    def __init__(self, template: str, typed: str, meant: dict[str, str]) -> None:
        super().__init__(template, typed=typed, names=list(meant.values()))
        self.meant = meant  # the names that would do, by their keys


class NoHuntChosen(Refusal):
    """`/hunt start` has to be told which hunt."""

    def __init__(self, elsewhere: dict[str, str]) -> None:
        super().__init__("Which hunt? Pick one below, or give `/hunt start` a `type` or a `file`.")
        self.elsewhere = elsewhere  # the titles of those that its Admin has prepared at other tables, by id


class NeverTold(Refusal):
    """The refusal to spare an anomaly when a trauma is known, but none is marked as told to it."""


class TargetUnclear(Refusal):
    """A roll names no target, and two anomalies are in the fight."""


class Stale(Refusal):
    """A button was drawn for a state of the table that has passed."""
