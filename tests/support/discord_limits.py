"""What Discord accepts. The numbers are from its documentation, so that a wrong one in `cogs` is caught."""

import re

FILE_BYTES = 10 * 1024 * 1024
BUTTON, SELECT, TEXT_INPUT, TEXT_DISPLAY, LABEL, FILE_UPLOAD, CHECKBOXES = 2, 3, 4, 10, 18, 19, 22


def check_message(message, files):
    embed, rows = message["embed"], message["rows"]
    parts = {
        256: embed.get("title", ""),
        4096: embed.get("description", ""),
        2048: embed.get("footer", {}).get("text", ""),
    }
    known = {"title", "description", "fields", "footer", "color", "image", "thumbnail", "type", "flags"}
    assert not embed.keys() - known, "no check for this part"
    fields = embed.get("fields", [])
    _fits(fields, 0, 25)
    for field in fields:
        _fits(field["name"].strip(), 1, 256)
        _fits(field["value"].strip(), 1, 1024)
    whole = "".join([*parts.values(), *(field["name"] + field["value"] for field in fields)])
    for most, text in parts.items():
        _fits(text, 0, most)
    _fits(whole, 0, 6000)
    _fits(message["content"], 0, 2000)
    assert (message["content"] + whole).strip() or files, f"an empty message: {message}"
    _fits(rows, 0, 5)
    controls = [control for row in rows for control in row["components"]]
    _distinct([control["custom_id"] for control in controls])
    labels = [control["label"].casefold() for control in controls if control["type"] == BUTTON]
    assert len(set(labels)) == len(labels), f"two buttons read the same: {labels}"  # our own rule
    for row in rows:
        _fits(row["components"], 1, 5 if all(each["type"] == BUTTON for each in row["components"]) else 1)
    for control in controls:
        if control["type"] == BUTTON:
            _fits(control["label"], 1, 80)
        else:
            _check_options(control, 25)
    _fits(files, 0, 10)
    for name, data in files:
        assert len(data) <= FILE_BYTES, f"{name} has {len(data)} bytes"
    for alt_text in message["alt_texts"]:
        _fits(alt_text, 0, 1024)
    _check_pings(message)


def check_form(form):
    _fits(form["custom_id"], 1, 100)
    _fits(form["title"], 1, 45)
    _fits(form["components"], 1, 5)
    labels = [each for each in form["components"] if each["type"] != TEXT_DISPLAY]
    _fits("".join(each["content"] for each in form["components"] if each not in labels), 0, 4000)
    _distinct([label["component"]["custom_id"] for label in labels])
    for label in labels:
        assert label["type"] == LABEL
        _fits(label["label"], 1, 45)
        _fits(label.get("description", ""), 0, 100)
        field = label["component"]
        if field["type"] == TEXT_INPUT:
            assert 1 <= field["max_length"] <= 4000, field
            _fits(field.get("value", ""), 0, field["max_length"])
            _fits(field.get("placeholder", ""), 0, 100)
        elif field["type"] != FILE_UPLOAD:
            _check_options(field, {SELECT: 25, CHECKBOXES: 10}[field["type"]])
            assert field["min_values"] or not field["required"], field


def check_choices(choices):
    _fits(choices, 0, 25)
    for choice in choices:
        _fits(choice["name"], 1, 100)
        _fits(choice["value"], 1, 100)


def _check_options(control, most):
    options = control["options"]
    _fits(options, 1, most)
    _fits(control.get("placeholder", ""), 0, 150)
    _distinct([option["value"] for option in options])
    for option in options:
        _fits(option["label"], 1, 100)
        _fits(option.get("description", ""), 0, 100)
    chosen = sum(option.get("default", False) for option in options)
    assert max(chosen, control.get("min_values", 1)) <= control.get("max_values", 1) <= len(options), control


def _check_pings(message):
    """Only the people whom the bot calls, on the message's first line, can be pinged."""
    mentions = message["mentions"]
    assert not mentions["parse"], mentions
    assert not mentions.get("roles"), mentions
    called = re.match(r"(<@\d+> ?)*", message["content"])[0]
    assert all(f"<@{user}>" in called for user in mentions.get("users", ())), message


def _distinct(ids):
    assert len(set(ids)) == len(ids), f"an id is used twice: {ids}"
    for each in ids:
        _fits(re.sub(r"\b\d{18}\b", "9" * 19, each), 1, 100)  # a newer account's id has one more digit


def _fits(sized, least, most):
    assert least <= len(sized) <= most, f"{len(sized)} is outside {least} to {most}: {str(sized)[:300]}"
