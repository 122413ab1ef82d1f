"""Plays the cases on a rig, and follows every control that their replies offer."""

from statistics import median
from typing import NamedTuple

from discord.app_commands import Command

from benchmarks.cases import ADMIN, OPEN, PLAYER, STRANGER, HomeChannel, Upload, user_id
from benchmarks.rig import CHANNEL, EMPTY_CHANNEL
from cogs.controls.ids import inputs
from tests.support.loopback import payloads


class Timing(NamedTuple):
    seconds: float
    calls: int  # to Discord, up to and including the one that shows the result to the table
    refused: bool
    with_file: bool


async def measure(rig, event, rounds, before=()):
    """The median over `rounds`, each from the same state. The rig is left as the last one leaves it."""
    saved, times = await rig.save(), []
    for _ in range(rounds):
        await rig.restore(saved)
        for step in before:
            await play(rig, step)
        rig.client.cogs["Safety"].just_paused.clear()
        times.append(await rig.time(*event[:4], source=event[4]))
    public = [at for at, body in enumerate(rig.sent, 1) if body.get("embeds") and not _is_private(body)]
    with_file = any(body.get("attachments") for body in rig.sent)
    return Timing(median(times), public[0] if public else 1, rig.refusal is not None, with_file)


def _is_private(body):
    return bool((body.get("flags") or 0) & payloads.EPHEMERAL)


async def play(rig, step):
    await rig.time(*(await command_event(rig, step))[:4])


async def time_case(rig, base, case, rounds):
    await rig.restore(base)
    for step in () if case.afresh else case.after:
        await play(rig, step)
    return await measure(rig, await command_event(rig, case.step), rounds, case.after if case.afresh else ())


async def command_event(rig, step):
    table = await rig.engine.table(CHANNEL)
    options = {name: value(table) if callable(value) else value for name, value in step.options.items()}
    special = {name: value for name, value in options.items() if isinstance(value, Upload | HomeChannel)}
    data = payloads.command(step.command, {name: options[name] for name in options if name not in special})
    for name, value in special.items():
        if isinstance(value, Upload):
            rig.uploads["file"] = bytes(value)
            kind, resolved = 11, {"attachments": {"5": _attachment(value)}}
        else:
            kind, resolved = 7, {"channels": {str(CHANNEL): payloads.channel(CHANNEL) | {"permissions": "0"}}}
        (data["options"][0] if " " in step.command else data)["options"].append(
            {"name": name, "type": kind, "value": "5" if kind == 11 else str(CHANNEL)}
        )
        data["resolved"] = resolved
    return (
        payloads.COMMAND,
        data,
        user_id(table, step.who),
        EMPTY_CHANNEL if step.elsewhere else CHANNEL,
        None,
    )


async def time_controls(rig, timings, rounds, user, channel):
    """Time each kind of control in the last replies that has no figure yet, and then those in its replies."""
    saved = await rig.save()
    if not saved.table.game.sheets or saved.table.desk.admin is None:
        return
    people = [user, *(user_id(saved.table, who) for who in (ADMIN, PLAYER, STRANGER))]
    for name, kind, data, source in [offer for body in rig.sent for offer in _offers(body, channel)]:
        for person in () if name in timings else people:
            await rig.restore(saved)
            if not (await measure(rig, (kind, data, person, channel, source), 1)).refused:
                await rig.restore(saved)
                timings[name] = await measure(rig, (kind, data, person, channel, source), rounds)
                await time_controls(rig, timings, rounds, person, channel)
                break


async def time_suggestions(rig, base, rounds):
    await rig.restore(base)
    for step in OPEN:
        await play(rig, step)
    timings = {}
    for command in rig.client.tree.walk_commands():
        for option in command.parameters if isinstance(command, Command) else ():
            if option.autocomplete:
                data = payloads.command(
                    command.qualified_name, {option.display_name: "e"}, option.display_name
                )
                asker = user_id(
                    base.table, PLAYER if command.qualified_name.startswith(("hook", "rec")) else ADMIN
                )
                event = payloads.AUTOCOMPLETE, data, asker, CHANNEL, None
                timings[f"/{command.qualified_name} {option.display_name}"] = await measure(
                    rig, event, rounds
                )
    return timings


def _offers(body, channel):
    if "title" in body:
        answers = {}
        for field in inputs(body["components"]):
            if field["required"] and not (
                field.get("value") or any(o["default"] for o in field.get("options", ()))
            ):
                answers[field["custom_id"].split(":")[1]] = (
                    field["options"][0]["value"] if "options" in field else 2
                )
        yield (
            f"form {body['custom_id'].split(':')[2]}",
            payloads.MODAL_SUBMIT,
            payloads.submission(body, answers),
            None,
        )
        return
    source = payloads.message(1, channel, body)
    for control in (control for row in body.get("components") or () for control in row["components"]):
        for value in [option["value"] for option in control.get("options", ())] or [None]:
            kind = value.split(":")[0] if value else control["custom_id"].split(":")[2]
            where = "private " if _is_private(source) else ""
            name = f"{where}{'menu' if value else 'button'} {kind}"
            yield name, payloads.COMPONENT, payloads.click(control["custom_id"], value), source


def _attachment(data):
    return {"id": "5", "filename": "upload", "size": len(data), "url": "file", "proxy_url": "file"}
