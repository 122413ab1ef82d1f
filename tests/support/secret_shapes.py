"""The ways in which people mark a secret in a hunt's Markdown. In each, `@` stands for the secret."""

import re

SECRET = "Xyzzy"
SEEN = "Gulls wheel overhead."

# Text that says of itself that it is the Admin's.
MARKED = [
    *("[!secret] @", "[!secret]\n@", "<!-- @ -->", "%% @ %%", "%% @", "||@||", "!@!<", "GM note: @", "(GM: @)"),
    *("Secret: @", "Host: @", "GM ONLY @", "🔒 @", "Do not read aloud. @", "Keeper's note - @", "~~@~~"),
]  # fmt: skip
_INSIDE_A_QUOTE = [
    *MARKED,
    *("**GM note:** @", "**GM note**: @", "*GM note:* @", "__Note__: @", "<b>Note:</b> @", "==Secret== @", "`DM` @"),
    *("**Tactics.** @ flees.", "*Tactics.* @ flees.", "**Truth** — @", "**Motive** @ did it.", "SECRET @ did it."),
    *("Rope. Note: @", "Rope (secretly @).", "Rope. [@ is lying]", "(@ is lying.)", "Motive: @", "Note：@"),
    *("If they search the hut: @", '**If pressed:** "@ did it."', 'Password: "@"', "What really happened: @"),
    *("##### Running this scene\n@", "**Running this scene**\n@", "Running it\n---\n@", "> @", "GM&#58; @"),
    *("- **Armor Class** 12\n- **Host** @", "| Host | @ |\n|-|-|", "___\n@", "```\n@\n```", "CAT 3\n@"),
    *("[!warning] @", "[!NOTE]\n@", "[!quote]- Later\n@", "**[!secret]** @", "{{note @}}", "{>> @ <<}", "// @"),
    *("Rope.[^1]\n\n[^1]: @", "Rope.^[@]", "[//]: # (@)", '[Rope](https://a.invalid "@")', "![[@]]", "#gm @"),
    *('<span style="display:none">@</span>', "<secret>@</secret>", "&lt;!-- @ --&gt;", "[spoiler]@[/spoiler]"),
    *("_For your eyes only_ @", "💡 @ did it.", "RUNNING THIS SCENE\n@", "Running this scene\n\n@", "Motive — @"),
    *("Type Ogre\n@", "Rope¹\n\n¹ @", "[!quote] Her diary\n@", "They don't know this: @", "On a success, they find @."),
    *("He smiles (he is lying, and drowned @).", "Bells toll. (@ wakes)", "Rope. <@ waits here>", "Rope. TODO add @"),
    *("Rope. ==SECRET @ hides a stair==", "_Don't mention @ yet._", "The twist is that @ paid.", "DC 15 reveals @."),
    *("Unknown to the party, @ is here.", "Rope. Keep this to yourself, but @ lies.", "雨。【秘密】@", "雨。※@"),
    *("Vacía. Nota para el máster: @ miente.", "Ein Eimer. Nur für den Spielleiter – @ lügt."),
]  # fmt: skip
# `$` stands for whole blocks, which are the Admin's when they stand there.
WRAPPERS = [
    *("<details>\n<summary>More</summary>\n\n$\n\n</details>", "<DETAILS open>\n$\n</DETAILS>", "<details>\n\n$"),
    *("<aside>\n💡\n\n$\n\n</aside>", '<div class="gm">\n\n$\n\n</div>', "<gm-only>\n\n$\n\n</gm-only>"),
    *("{{note\n$\n}}", "{{monster,frame\n\n$\n\n}}", "::: secret\n\n$\n\n:::", "[spoiler]\n\n$\n\n[/spoiler]"),
    *("{% hint %}\n\n$\n\n{% endhint %}", "||\n$\n||", "<!--\n$\n-->", "%%\n$", "<!--\n\n$", "<!-- GM only -->\n\n$"),
    *("> [!secret]\n\n$", "> [!gm]- Later\n\n$", "**Palace**\n\n$", "__The cellar__\n$", "1. ## Person: Ann\n\n$"),
    *("THE CELLAR\n\n$", "The cellar\n\n$", "GM only:\n$", "If they open the hut:\n\n$", "Later\n---\n\n$"),
    *("<h3>Later</h3>\n\n$", "###### Later\n\n$", "**The cellar.** It is down the stairs.\n\n$", "- **Later**\n\n$"),
    *("Rope.\n\n***\n\n$", "> ##### Running this scene\n\nSlowly.\n\n$", '!!! note "Mine"\n\n$'),
    *("1. The cellar\n\n$", "**Scene 2:** The cellar\n$", "There is a letter in the drawer. It reads:\n\n$"),
]  # fmt: skip


def quoted(text):
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


SHAPES = [
    *map(quoted, _INSIDE_A_QUOTE),
    *(wrapper.replace("$", "> @") for wrapper in WRAPPERS),
    *(">!@!<", ">!Rope.\n\n> @!<", "- Rope\n  > @", "> [!secret]\n> Rope.\nLazy.\n> @", "> [!secret] Rope.\n\n> @"),
    *("> Rope. %% a\n\n> b %% @", "> Rope. %% a\n\n> Tar. %% @ %%", "> Rope. <!-- a\n\nb --> @", "%% mine %%\n> @"),
    *("%%\n\n## Person: @\n- Opening: yes", "%%\n\n### Trauma: @?", "## GM only\n\n### Incident\n\n> @"),
    *("> RUNNING THIS SCENE\n\n> @", "__The cellar__\n||Rope.||\n\n> @"),
    *("Do not read this to the players.\n\n> @", "> @\n\n^ GM only", "> @\n\nThe above is not for the players."),
    "## Incident: the truth\n\n> @",
]  # fmt: skip

SAVINGS = [
    str,
    lambda text: re.sub(r"[][!<>#*_=~`-]", r"\\\g<0>", text),  # typed into Google Docs
    lambda text: re.sub(r"[][!<>#*_=~`-]", r"\\\g<0>", text).replace("\n", "\n\n"),
    lambda text: re.sub(r"[^\w\s]", r"\\\g<0>", text) if text.isascii() else text,
    lambda text: text.replace("\n", "  \r\n"),
    lambda text: text.replace("<", "&lt;"),
    lambda text: text.replace("> ", ">\u00a0"),
    lambda text: re.sub(r"(?m)^> (?!!)", ">", text),
]
PLACES = ["## Incident", "## Place: The quay\n- Opening: yes", "- Form: Fused", "### Host", "## Palace"]


def hidden_in(document, rng):
    """The manual's hunt with a plain quote in one part, and below it a secret, wrapped and saved at random."""
    text = rng.choice([shape for shape in SHAPES if not re.search("(?m)^##+ [^L]", shape)])
    for _ in range(rng.randint(0, 3)):
        wrapper = rng.choice([*WRAPPERS, quoted, lambda text: "- Also\n  " + text.replace("\n", "\n  ")])
        text = wrapper(text) if callable(wrapper) else wrapper.replace("$", text)
    place = rng.choice(PLACES)
    assert place in document
    secret = rng.choice(SAVINGS)(text.replace("@", SECRET))
    return document.replace(place, f"{place}\n\n> {SEEN}\n\nIt is quiet.\n\n{secret}\n\n", 1)
