"""Every entry says what it is for, and its scale is worked out for a CAT."""

import pytest

from rules.catalogue import KINDS, entries, index_library, resolve
from rules.documents.scale import Scale, measure_words
from rules.documents.trait import Trait


@pytest.mark.parametrize("kind", KINDS)
def test_every_entry_has_a_gist_of_at_most_25_words(kind):
    lengths = {entry.name: len(entry.trait.gist.split()) for entry in entries(kind)}
    assert {name: words for name, words in lengths.items() if not 1 <= words <= 25} == {}


def test_a_tables_text_takes_the_gists_place_unless_it_has_a_gist_too():
    library = index_library(
        [
            ("power", Trait(name="Fling", text="Ours.")),
            ("power", Trait(name="Lift", text="Ours.", gist="Up.")),
        ]
    )
    fling, lift = (resolve(Trait(name=name), "power", library) for name in ("Fling", "Lift"))
    assert (fling.gist, fling.text, fling.scale.size) == ("", "Ours.", "CAT+2")
    assert (lift.gist, lift.text) == ("Up.", "Ours.")


@pytest.mark.parametrize(
    ("written", "cat", "words"),
    [
        ("CAT", 3, "a vehicle"),
        ("cat + 2", 3, "a building"),
        ("CAT-2", 1, "a human"),
        ("CAT/2", 3, "a large animal"),
        ("CAT/2+1", 4, "a vehicle"),
        ("CAT+2", 7, "a skyscraper"),
        (3, 1, "a vehicle"),
        ("3", None, "a vehicle"),
        ("CAT+2", None, "CAT+2"),
        ("a cathedral", 1, "a cathedral"),
    ],
)
def test_a_measure_is_worked_out_for_a_cat(written, cat, words):
    assert list(Scale(size=written).measures(cat)) == [("size", words)]


@pytest.mark.parametrize("written", ["CAT+", "CAT*2", "CAT2", "2+CAT", "+2", -1, 8, "8", 1.5, True])
def test_a_measure_that_is_no_sum_is_refused(written):
    with pytest.raises(ValueError, match="CAT/2"):
        Scale(range=written)


def test_a_count_and_a_cat_off_the_table():
    assert Scale(count="CAT+1 limbs").counted(3) == "4 limbs"
    assert (measure_words("range", -1), measure_words("speed", 9)) == ("touch", "a jet fighter")
