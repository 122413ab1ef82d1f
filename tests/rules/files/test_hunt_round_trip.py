"""Export a hunt, then load it: the plan is equal, in either format."""

import pytest
from hypothesis import given, settings

from rules.documents.plan import Plan, Profile
from rules.files.archive import bundle, path_of
from rules.files.hunt_file import ENDINGS, examples, format_of, read_hunt, read_hunt_file, write_hunt
from tests.support.hunt_strategies import plans, quick, texts

FORMATS = pytest.mark.parametrize("format", ["markdown", "toml"])


@FORMATS
@quick
@given(plan=plans())
def test_any_hunt_with_its_pictures(plan, format):
    document = write_hunt(plan, format, {key: path_of(key) for key in plan.picture_ids()}).encode()
    assert format_of(document.decode()) == format
    pictures = {key: key.encode() for key in plan.picture_ids()}
    loaded = read_hunt_file(bundle({f"hunt.{ENDINGS[format]}": document}, pictures))
    loaded.plan.swap_pictures({key: picture.data.decode() for key, picture in loaded.pictures.items()})
    assert loaded.plan.model_dump() == plan.model_dump()


@settings(quick, max_examples=300)
@given(texts)
def test_any_text_in_each_kind_of_place_in_markdown(text):
    plan = Plan(
        anomalies=[Profile(type="ogre", pressure=text, notes=text)],
        incident=text,
        leads=[{"name": "Quay", "opening": True, "notes": text}],
        tables=[{"name": "Nets", "notes": text, "rows": [{"text": text or "x", "weight": 2}]}],
    )
    written = write_hunt(plan, "markdown")
    assert (format_of(written), read_hunt(written.encode()).model_dump()) == ("markdown", plan.model_dump())


@FORMATS
def test_the_examples(format):
    for plan in examples().values():
        assert read_hunt_file(write_hunt(plan, format).encode()) == (plan, {}, [])


def test_ordinary_prose_is_written_as_it_reads():
    notes = (
        "He said: “no” & left (twice).\n\nIn the desk:\n- a deed\n  - signed\n- a key\n\n1. First\n2. Then"
    )
    assert notes in write_hunt(Plan(anomalies=[Profile(type="ogre")], notes=notes), "markdown")
