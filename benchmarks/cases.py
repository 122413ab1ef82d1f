"""One use of every command, with the steps that make it legal. An option may be a function of the table."""

from functools import cache
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from rules.files.hunt_file import write_hunt
from rules.files.sheet_file import write_sheet
from rules.files.table_file import write_table
from rules.files.writing import write_toml
from tests.support.loopback.payloads import Mention

ADMIN, PLAYER, ALLY, STRANGER = "admin", "player", "ally", "stranger"


class Step(NamedTuple):
    who: str
    command: str
    options: dict
    elsewhere: bool = False  # in a channel with no table


class Case(NamedTuple):
    step: Step
    after: tuple[Step, ...] = ()
    label: str = ""
    afresh: bool = False  # the steps are played again before every round

    @property
    def name(self):
        return f"/{self.step.command} {self.label}".strip()


class Upload(bytes):
    pass


class HomeChannel:
    pass


def admin(command, /, **options):
    return Step(ADMIN, command, options)


def player(command, /, **options):
    return Step(PLAYER, command, options)


def elsewhere(step):
    return step._replace(elsewhere=True)


def user_id(table, who):
    sheets = [sheet.owner for sheet in table.game.sheets.values()]
    return {ADMIN: table.desk.admin, PLAYER: sheets[0], ALLY: sheets[1], STRANGER: 900_000_000_000_000_999}[
        who
    ]


def the_player(table):
    return Mention(user_id(table, PLAYER))


def the_ally(table):
    return Mention(user_id(table, ALLY))


def _sheet(table):
    return table.game.sheets[user_id(table, PLAYER)]


def a_hook(table):
    return _sheet(table).now.hooks[0].name


def a_lead(table):
    return next(lead.name for lead in reversed(table.hunt.plan.leads) if lead.id not in table.hunt.found)


def a_known_lead(table):
    return table.hunt.plan.lead(next(iter(table.hunt.found))).name


def the_anomaly(table):
    return table.hunt.execution_name(table.hunt.anomalies[0])


def a_task(table):
    return next(tag.name for tag in table.hunt.tags if tag.kind == "task" and not tag.hidden)


def a_photo(table):
    return _photo()


@cache
def _photo():
    file = BytesIO()
    Image.effect_noise((200, 150), 40).resize((2000, 1500)).convert("RGB").save(file, "JPEG")
    return Upload(file.getvalue())


def hunt_file(table):
    return Upload(write_hunt(table.hunt.plan).encode())


# Played once, so that either table has what the cases name.
SET_UP = (
    admin("scene"),
    admin("tension", change=-2),
    admin("tag add", name="Search", length=4),
    player("hook add", name="Watched"),
    player("stress", amount=2),
    admin("hunt prep", type="lord", title="Next"),
)
CALM = (admin("scene"),)
FIGHT = (admin("scene", kind="execution"),)
ROLL = player("roll", skill="force", target=the_anomaly)
OPEN = (*FIGHT, player("roll", dice=1, rolled="2", risk=3, target=the_anomaly))
THREAT = (*OPEN, admin("reaction", kind="threat"))
SEVERE = (*OPEN, admin("reaction", kind="severe"))
MERCY = (*FIGHT, admin("anomaly slash", change=30, which="a"), admin("anomaly slash", change=30, which="b"))
MOVE = (*CALM, admin("tension", change=3))
DYING = (player("stress", amount=99),)
OVERFLOW = (*DYING, player("defy"))
DEAD = (*DYING, player("defy", die=True, sure=True))
DEBRIEF = (*CALM, admin("session end"))
LIBRARY_FILE = Upload(b'[[powers]]\nname = "Glass Needle"\nroll = "mental"\n')
LIBRARY = (admin("library load", file=LIBRARY_FILE),)
RICH = (player("sheet set", field="xp", value=40),)
HIDDEN = (
    admin("tag remove", name=a_task),
    admin("tag add", name="Fuse", length=3, ticks="scene", hidden=True),
)
OPPONENT = (*FIGHT, admin("tag remove", name=a_task), admin("opponent add", preset="Stumblers"))

VETERAN = {
    "agenda": "Loner",
    "defiances": ["Vector", "Ardence"],
    "powers": ["Fling", "Lift", "Bullet", "Fury", "Sabre"],
    "abilities": ["Silent Strike", "Dust to Dust", "Castle", "Brain Burst", "Red Muscle"],
    "marks": ["Brutal Arms", "Swift Legs", "Mending Chest", "Hawk Eyes"],
    "gear": [
        *(
            "Private Room",
            "Improved Meal Plan",
            "Green Herb",
            "Red Herb",
            "Qlippoth",
            "White Body",
            "Field Kit",
        ),
        *("Study Kit", "Cash Card", "Cell Phone", "Suit", "Cursed Salt", "Adrenal Pill", "Book Tote"),
    ],
}


def newcomer(command, /, **options):
    return Step(STRANGER, command, options)


def arriving_with(sheet):
    file = Upload(write_toml({"name": "Veteran", **sheet}, "A sheet.").encode())
    return newcomer("sheet import", file=file), *FIGHT


THIRTY_TRAITS = arriving_with(VETERAN)
VETERAN_ROLL = ROLL._replace(who=STRANGER)
HANDOUT = (admin("handout add", file=a_photo, name="The chart"),)
CLUE = (player("clue add", text="The tide was out."),)
LOW_WATER = (admin("hunt fail"), admin("hunt start", prepared="low-water"))
CONFIDED = (admin("lead reveal", name=a_lead, to=lambda table: f"<@{the_player(table)}>"),)

PLAIN_ROLL = Case(elsewhere(Step(STRANGER, "roll", {"dice": 4})), label="dice:4, no hunt")
MAIN = [
    Case(ROLL, FIGHT, "in a fight"),
    Case(admin("tension"), CALM),
    Case(player("counter", trauma=1), OPEN),
    Case(admin("rest"), CALM),
    Case(admin("spare"), (*MERCY, admin("trauma unveil", number=1), admin("trauma unveil", number=4))),
]
OTHERS = [
    Case(player("roll", skill="covert", risky=True, pay="strain", target=a_task), CALM, "at a task"),
    Case(admin("call", who=the_player, hard=True, target=the_anomaly), FIGHT),
    Case(newcomer("use", name="Sabre", target=the_anomaly), THIRTY_TRAITS),
    Case(newcomer("tick", box="Silent Strike"), (*THIRTY_TRAITS, VETERAN_ROLL)),
    Case(admin("amend", hard=True), OPEN),
    Case(player("dice", count=3)),
    Case(player("odds", dice=6)),
    Case(elsewhere(admin("hunt start", type="ogre"))),
    Case(elsewhere(admin("hunt start", prepared="low-water")), label="an example"),
    Case(Step(STRANGER, "hunt join", {})),
    Case(admin("hunt squad"), (admin("hunt fail"), admin("hunt start", type="ogre"))),
    Case(player("hunt away")),
    Case(player("hunt leave")),
    Case(player("hunt board"), OPEN),
    Case(admin("hunt fail")),
    Case(admin("hunt admin", user=the_player)),
    Case(admin("hunt coadmin", user=the_player)),
    Case(admin("hunt prep", type="toad")),
    Case(admin("hunt prep"), label="(builder)"),
    Case(admin("hunt prep", random=True), label="(random)"),
    Case(admin("summon", means="host"), CALM),
    Case(player("summon", means="host"), CALM, "from a player"),
    Case(admin("execute"), MERCY),
    Case(player("execute"), MERCY, "from a player"),
    Case(admin("scene", kind="conflict"), CALM),
    Case(admin("pressure")),
    Case(admin("tension", change=3), CALM, "that fills"),
    Case(admin("move"), MOVE, "(list)"),
    Case(admin("move", move="ambush"), MOVE),
    Case(player("rest"), CALM, "(vote)"),
    Case(
        player("recover", first="stress", second="stress"), (*CALM, player("stress", amount=1), admin("rest"))
    ),
    Case(admin("reaction", kind="attack"), OPEN, "attack"),
    Case(admin("reaction", kind="complication", effect="terrain"), OPEN, "complication"),
    Case(THREAT[-1], OPEN, "threat"),
    Case(SEVERE[-1], OPEN, "severe"),
    Case(admin("round"), FIGHT),
    Case(admin("traces"), OPPONENT),
    Case(player("negate", skill="force"), THREAT),
    Case(admin("threat land"), THREAT),
    Case(Step(ALLY, "severe help", {}), SEVERE),
    Case(admin("severe roll", met="1"), SEVERE),
    Case(player("severe choose", cost="injury"), label="with no choice to make"),
    Case(player("defend", ally=the_ally), FIGHT),
    Case(player("flee"), FIGHT),
    Case(admin("party", fighters=lambda table: f"<@{the_player(table)}>"), FIGHT),
    Case(admin("complication"), (*OPEN, admin("reaction", kind="complication", effect="terrain"))),
    Case(admin("anomaly sheet")),
    Case(admin("anomaly panel"), OPEN),
    Case(admin("anomaly panel"), MOVE, "between fights"),
    Case(admin("anomaly edit", cat=3, which="a")),
    Case(admin("anomaly slash", change=1, which="a"), FIGHT),
    Case(admin("anomaly entry", kind="moves", name="Bells", which="a")),
    Case(admin("anomaly add", type="idol")),
    Case(admin("anomaly reveal", which="a")),
    Case(admin("trauma reveal", number=2), (admin("trauma hide", number=2),)),
    Case(admin("trauma post", number=1)),
    Case(admin("trauma unveil", number=1)),
    Case(admin("trauma hide", number=1)),
    Case(admin("trauma set", number=1, answer="The flood")),
    Case(admin("tag add", name="Door", length=4), HIDDEN[:1]),
    Case(admin("tag slash", name=a_task)),
    Case(admin("tag edit", name=a_task, length=7)),
    Case(admin("tag remove", name=a_task)),
    Case(admin("tag reveal", name="Fuse"), HIDDEN),
    Case(OPPONENT[-1], OPPONENT[:-1]),
    Case(admin("opponent remove", name="Stumblers"), OPPONENT),
    Case(player("stress", amount=2)),
    Case(DYING[0], label="that kills"),
    Case(player("injury")),
    Case(player("burst")),
    Case(player("assist", ally=the_ally)),
    Case(player("strain", amount=1)),
    Case(player("kit", points=1, item="Rope")),
    Case(player("hook add", name=a_hook)),
    Case(player("hook slash", name=a_hook)),
    Case(player("hook clear", name=a_hook)),
    Case(player("affliction add", name="Cold")),
    Case(player("affliction clear", name="Cold"), (player("affliction add", name="Cold"),)),
    Case(player("defy"), DYING),
    Case(player("overflow"), OVERFLOW),
    Case(Step(STRANGER, "sheet create", {})),
    Case(player("sheet show")),
    Case(player("sheet list")),
    Case(player("sheet list", everyone=True), label="of the server"),
    Case(player("sheet set", field="scrip", value=7)),
    Case(player("sheet edit")),
    Case(player("sheet learn", name="Fury")),
    Case(player("sheet learn", name="Justice"), (admin("hunt fail"),), "a virtue"),
    Case(player("use", name="Null"), (*CALM, player("sheet learn", name="Faith I")), "a high defiance"),
    Case(admin("hunt fail"), (*CALM, player("sheet learn", name="Justice II")), "with a bond"),
    Case(player("sheet trait", name="Blast")),
    Case(player("sheet forget", name="Fury"), (player("sheet learn", name="Fury"),)),
    Case(player("lookup", name="Fury")),
    Case(player("kit"), label="(list)"),
    Case(player("scrip", amount=2, reason="A favour")),
    Case(admin("library show"), LIBRARY),
    Case(admin("library edit", name="Fury")),
    Case(admin("library remove", name="Glass Needle"), LIBRARY),
    Case(elsewhere(player("sheet bring", channel=HomeChannel()))),
    Case(admin("session end"), CALM),
    Case(admin("session recovered"), DEAD),
    Case(player("debrief", agenda=True), DEBRIEF),
    Case(player("advance"), RICH, "(list)"),
    Case(player("advance", buy="scrip"), RICH),
    Case(admin("lead add", name="The ferry", found_at=a_lead)),
    Case(admin("lead edit", name=a_lead)),
    Case(admin("lead link", source=a_lead, to=a_known_lead)),
    Case(admin("lead remove", name=a_lead)),
    Case(admin("lead reveal", name=a_lead)),
    Case(CONFIDED[0], label="to one player"),
    Case(player("lead share"), CONFIDED),
    Case(admin("handout list"), HANDOUT),
    Case(admin("handout remove", name="The chart"), HANDOUT),
    Case(player("clue add", text="The tide was out.")),
    Case(player("clue edit"), CLUE),
    Case(player("clue remove"), CLUE),
    Case(admin("random", table="What the mud gives up"), LOW_WATER),
    Case(admin("lead list")),
    Case(player("lead list"), label="from a player"),
    Case(player("help")),
    Case(player("help", topic="counter"), label="a rule"),
    Case(admin("undo"), (player("stress", amount=1),) * 2, afresh=True),
    Case(admin("redo"), (player("stress", amount=1), admin("undo")), afresh=True),
    Case(player("safety pause")),
    Case(player("safety limit", topic="Spiders")),
    Case(player("safety resume")),
    Case(player("safety show")),
    Case(admin("safety lift", topic="Spiders"), (player("safety limit", topic="Spiders"),)),
    Case(admin("table settings"), label="(list)"),
    Case(admin("table settings", pace="post")),
    Case(elsewhere(admin("table move", channel=HomeChannel()))),
    Case(admin("table erase")),
    Case(player("forget-me")),
]
FILES = [
    Case(admin("hunt recap")),
    Case(admin("hunt load", file=hunt_file)),
    Case(admin("hunt template")),
    Case(admin("library load", file=LIBRARY_FILE)),
    Case(admin("library export"), LIBRARY),
    Case(admin("restore")),
    Case(admin("hunt discard", prepared=lambda table: next(iter(table.prepared())))),
    Case(admin("hunt export")),
    Case(admin("hunt remove", user=the_player)),
    Case(player("sheet export")),
    Case(player("sheet import", file=lambda table: Upload(write_sheet(_sheet(table)).encode()))),
    Case(player("sheet retire")),
    Case(elsewhere(player("sheet switch", name=lambda table: _sheet(table).character.id))),
    Case(admin("lead map")),
    Case(admin("handout picture", name="The chart"), HANDOUT),
    Case(admin("handout add", file=a_photo)),
    Case(player("portrait", file=a_photo)),
    Case(admin("table export")),
    Case(elsewhere(admin("table import", file=lambda table: Upload(write_table(table, [])[0])))),
]
