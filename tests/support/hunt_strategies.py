"""Hypothesis strategies for plans, with text that TOML or Markdown could take for its own."""

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from rules.data import TYPES
from rules.documents import plan as parts
from rules.documents.trait import Trait
from rules.names import fold, tidy_line, tidy_text

quick = settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # shrinking a whole plan takes minutes
)

SPACES = ["\n", "\n", "\n\n", "\n\n\n", "\n\n  ", "\t", " ", "  ", "\u00a0", "\u2028"]
TOML = ['"', '"""', "'''", "\\", "\\\n", "# ", "a b = ", "Fog”, “Mud"]
MARKDOWN = [
    *("[[x]]", "![](a.png)", "[a](b)", "[a]: b", "[!secret]", "[^1]", "*", "**", "_", "`", "```", "~~~", "|", "|-|"),
    *("> ", "\\> ", "## ", "- ", "\n- a", "\n  - b", "+ ", "1. ", "\n2) c", "2-3: ", "---", "===", "%%", "<!--", "-->"),
    *("<b>", "&amp;", "&#10;", "Type: ", "Gives: host", "Length: 3", "Person: ", "Incident", " {#a}", " (", ", ", "."),
]  # fmt: skip
WORDS = ["{0}", "~", "é", "雨", "שלום", "🕯", "Ogre", "ogres", "a", "3", "long " * 24, "x" * 101]
PICTURES = ["a" * 20, "b" * 20]

raw_text = st.lists(st.sampled_from(SPACES + TOML + MARKDOWN + WORDS) | st.text(max_size=3), max_size=7).map(
    "".join
)
texts = raw_text.map(tidy_text)
lines = raw_text.map(lambda text: tidy_line(text[:150]))
names = raw_text.map(lambda text: tidy_line(text[:40])).map(lambda name: name if fold(name) else "Ada")
lengths = st.integers(1, 30)


def named(model, most=2, **fields):
    return st.lists(
        st.builds(model, name=names, **fields), max_size=most, unique_by=lambda each: fold(each.name)
    )


WORDED = {"description": texts, "notes": texts}
handouts = named(parts.Handout, picture=st.sampled_from(PICTURES))
PICTURED = {**WORDED, "portrait": st.sampled_from(["", *PICTURES]), "handouts": handouts}
effects = st.sampled_from([None, [], [{"dice": 1, "ask": "50%% [[of]] ![it]", "skill": ["force", "covert"]}]])
traits = named(Trait, text=texts, notes=texts, uses=st.none() | st.integers(0, 3), effects=effects)
OPPONENT = {
    **PICTURED,
    "kind": st.sampled_from(["human", "anomaly", "machine"]),
    "cat": st.integers(0, 7),
    "stress": st.none() | st.lists(st.integers(0, 9), min_size=3, max_size=3),
    "reactions": named(parts.PreparedReaction, die=st.integers(1, 6), **WORDED),
    "traits": traits,
}
profiles = st.builds(
    parts.Profile,
    type=st.sampled_from(list(TYPES)) | names,
    cat=st.integers(0, 7),
    form=st.sampled_from(["severed", "fused", "bound"]),
    name=st.just("") | names,
    traumas=st.lists(
        st.builds(parts.Trauma, question=lines, answer=texts, description=texts), min_size=3, max_size=3
    ),
    traces=named(parts.Trace, 1, length=lengths, **OPPONENT),
    moves=named(parts.Entry, **WORDED),
    targets=named(parts.Entry, **WORDED),
    **dict.fromkeys(("domains", "afflictions"), traits),
    **dict.fromkeys(("host", "host_description", "pressure", "out_of_control"), texts),
    **PICTURED,
)
rows = st.lists(
    st.builds(parts.Row, text=texts.map(lambda text: text or "x"), weight=st.integers(1, 2)),
    min_size=1,
    max_size=3,
)
levels = st.builds(parts.PressureLevel, level=st.integers(1, 6), **WORDED)
leads = named(
    parts.Lead,
    3,
    kind=st.sampled_from(["person", "place", "thing"]),
    opening=st.booleans(),
    gives=st.lists(st.sampled_from(["host", "palace", "answer1"]), unique=True),
    **PICTURED,
)
unlinked_plans = st.builds(
    parts.Plan,
    anomalies=st.lists(profiles, min_size=1, max_size=2),
    title=st.just("") | names,
    handouts=handouts,
    leads=leads,
    opponents=named(parts.PreparedOpponent, sizes=st.sampled_from([[], [2, 4, 6]]), **OPPONENT),
    clocks=named(parts.PreparedClock, length=lengths, ticks=st.sampled_from(["scene", "round"]), **WORDED),
    tasks=named(parts.PreparedTask, length=lengths, hidden=st.booleans(), **WORDED),
    tables=named(parts.RandomTable, rows=rows, **WORDED),
    pressure_levels=st.lists(levels, max_size=2, unique_by=lambda each: each.level),
    sections=st.lists(st.builds(parts.Section, heading=names, notes=texts), max_size=2),
    **dict.fromkeys(("incident", "incident_notes", "palace", "palace_description", "notes"), texts),
)


@st.composite
def plans(draw):
    plan = draw(unlinked_plans)
    lists = {
        "opponents": plan.all_opponents(),
        "clocks": plan.clocks,
        "tasks": plan.tasks,
        "tables": plan.tables,
    }
    for lead in plan.leads:
        for key, linkable in {"leads_to": [each for each in plan.leads if each is not lead], **lists}.items():
            setattr(lead, key, list(dict.fromkeys(each.id for each in linkable if draw(st.booleans()))))
    return plan
