"""People who know only five commands, and press only what Discord shows them at that moment."""

from tests.support.discord_table import choices, form_fields, is_refusal, labels, messages_of, text

FIVE_COMMANDS = ("roll", "tension", "counter", "rest", "spare")
ON_SCREEN = 5  # how many of the channel's latest messages they look through, before the pinned board


class Newcomer:
    """Wraps a `Person`, counts their interactions, and fails on a refusal that they do not expect."""

    def __init__(self, person):
        self.person, self.id, self.interactions = person, person.id, 0
        self._dismissed, self._form = set(), None

    def dismiss_private_cards(self):
        self._dismissed |= {each.id for each in self._history() if each.flags.ephemeral}

    def sees(self):
        """The latest messages, newest first, and then the pinned board."""
        latest = [each for each in self._history() if each.id not in self._dismissed and text(each)]
        return [*reversed(latest[-ON_SCREEN:]), self.person.room.board()]

    async def type(self, command, *dice, refused=False, **options):
        assert command in FIVE_COMMANDS
        return self._count(await self.person(command, *dice, **options), refused)

    async def press(self, label, *dice, refused=False):
        """Press the nearest button or menu option whose label starts with `label`."""
        found = [(card, each) for card in self.sees() for each in labels(card) if each.startswith(label)]
        assert found, f"{label!r} is not among {labels(self.sees())}"
        card, whole = min(found, key=lambda each: each[1] != label)
        self._form = await self.person.press(card, whole, *dice)
        return self._count(self._form, refused)

    async def submit(self, *dice, refused=False, **answers):
        """Submit the open form. A menu's answer is the start of an option's label, or a list of them."""
        assert self._form.modal, f"no form opened: {text(self._form)}"
        for name, answer in answers.items():
            if "options" in form_fields(self._form)[name]:
                options = choices(self._form, name)
                answers[name] = [
                    next(value for label, value in options.items() if label.startswith(start))
                    for start in ([answer] if isinstance(answer, str) else answer)
                ]
        return self._count(await self.person.fill(self._form, *dice, **answers), refused)

    def _history(self):
        return self.person.room.channel.history(viewer=self.person.member)

    def _count(self, result, refused):
        self.interactions += 1
        # A question before a grave step is red too, but has a title.
        is_refused = bool(messages_of(result)) and is_refusal(result) and not result.response.embeds[0].title
        assert is_refused == refused, text(result)
        return result


async def newcomers(room, **start):
    """Start a hunt with the one command that is allowed besides, and return its Admin and two players."""
    await room.admin("hunt start", **start)
    return [Newcomer(each) for each in (room.admin, room.ada, room.bo)]


async def make_executioner(player, name, *picks):
    """Force and Covert are 2, and Authority, Connection and Interfacing are 0."""
    await player.submit(name=name, best=["Force", "Covert"], worst=["Authority", "Connection", "Interfacing"])
    for pick in picks:
        await player.press(pick)
