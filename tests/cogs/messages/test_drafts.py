"""Filling a form in from the answers that a card keeps."""

from cogs.controls.forms import ModalForm, TextBox
from cogs.messages.drafts import kept_answer, read_draft
from cogs.text.voice import Voice
from rules.intents import Intent


def test_an_answer_from_another_form_is_left_out_of_a_box_that_cannot_hold_it():
    form = ModalForm("An opponent", Intent, {}, [TextBox(name="cat", label="CAT", most=4)])
    voice = Voice("handbook", plain=False)
    assert read_draft(kept_answer("CAT", "2"), form, voice) == {0: ["2"]}
    assert read_draft(kept_answer("CAT", "CAT 2"), form, voice) == {}
