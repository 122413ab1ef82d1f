"""One invented hunt, in the shapes that people's own notes have. Each states the same facts."""

from tests.support.secret_shapes import SECRET

QUESTIONS = ["What were you owed?", "Who ate while you starved?", "What will you not take?"]
ANSWERS = ["Nine years of tips.", "The stewards.", "A child's fare."]
HOST, PALACE = "Odile Marsh", "Under the ferry's car deck."


def _traumas(shape):
    """The three, each in this shape, in which `¶` breaks a line."""
    shape = shape.replace("¶", "\n")
    pairs = enumerate(zip(QUESTIONS, ANSWERS, strict=True), 1)
    return "\n".join(shape.format(n=number, q=question, a=answer) for number, (question, answer) in pairs)


DOSSIER = f"""# FILE_TOAD_LAST_ORDERS

> **Codename / Designation**: Case 12 / "Last Orders"
> **Sin type**: V. TOAD
> **Form**: Type II (Fused with its host)
> **Category (CAT)**: CAT 3
> **Host**: {HOST} (41, a steward, {SECRET})
> **See also**: [[Toads#Habits|their habits]]

---

## 1. Background

### Inciting Incident
The night ferry came in with its galley stripped bare.

## 2. Traumas (all three)

> *Never reword these. {SECRET}.*

{_traumas("{n}. **{q}**¶   - **True answer**: {a}¶   - **Clue**: A ledger.¶")}

## 3. Palace (pocket dimension)

- **Way in**: {PALACE}

## 4. Key NPCs
- **Bram Oakes** (secretly {SECRET}): the purser. He drinks at the Anchor Inn.
- **Dr. Ida Voss** - the ship's doctor
  - She knows of {SECRET}.

## 5. Locations
1. **The Anchor Inn**: a pub.
2. **Pier 4** — where {SECRET} sleeps.

## 6. The Three Domains

### Domain 1: Spilt Gravy
- **Based on**: Greasing the Palms

## 7. Weather
Sleet, and {SECRET}.
"""

FORUM_POST = f"""**Night Crossing**

Toad, CAT 3, Fused

**The Hook**
The night ferry came in with its galley stripped bare.

**The Host**
{HOST}, a steward. {SECRET}.

**Traumas**
{_traumas("- {q} {a}")}

**The Palace**
{PALACE}

**Domains**
- Greasing the Plams

**NPCs**

**Bram Oakes**
The purser, who drinks at the Anchor Inn. {SECRET}.

**Dr. Ida Voss (really {SECRET})**
> She knows of {SECRET}.

**SCENE 1: The Anchor Inn**
A pub.

**SCENE 2: Pier 4 - where {SECRET} sleeps**

**Ending**
Sleet, and {SECRET}.
"""

PLAIN_TEXT = f"""NIGHT CROSSING

Sin type: Toad | Category: 3 | Form: Fused
Host: {HOST}, a steward. {SECRET}.
Palace: {PALACE}
Domains: Greasing the Palms

BRIEFING
The night ferry came in with its galley stripped bare.

TRAUMA QUESTIONS
{_traumas("Q{n}: {q}¶A: {a}")}

PEOPLE
Bram Oakes: the purser, who drinks at the Anchor Inn. {SECRET}.
Dr. Ida Voss - she knows of {SECRET}.

PLACES
* The Anchor Inn, a pub
* Pier 4. It is where {SECRET} sleeps.

WEATHER
Sleet, and {SECRET}.
"""

TABLES = f"""# Night Crossing

## At a glance

| | |
|-|-|
| **Sin Type** | Toad |
| **Category** | III |
| **Form** | Fused |
| **Host** | {HOST}, {SECRET} |
| **Palace** | {PALACE} |
| **Domains** | Greasing the Palms |

## 📞 Mission briefing
> The night ferry came in with its galley stripped bare.

## Traumas

| # | Question | Answer |
|-|-|-|
{_traumas("| {n} | {q} | {a} |")}

## Cast

| Name | Role | Secret |
|-|-|-|
| Bram Oakes | Purser, at the Anchor Inn | {SECRET} |
| Dr. Ida Voss | Doctor | {SECRET} |

## Points of Interest

### A. The Anchor Inn
A pub.

#### The cellar
> {SECRET} is here.

### B. Pier 4 (where {SECRET} sleeps)
Fog.

## Weather
Sleet, and {SECRET}.
"""

OBSIDIAN = f"""---
tags: [cain]
sin_type: Toad
category: 3
form: "Fused"
host: "[[{HOST}]]"
domains:
  - Greasing the Palms
---
# Night Crossing

## The hook
The night ferry came in with its galley stripped bare. %%{SECRET}%%

## Trauma
{_traumas("{n}. {q}¶    - {a}")}

## The Sin's Palace
{PALACE}

> [!secret]
> {SECRET}

## NPC: Bram Oakes
He drinks at [[The Anchor Inn]]. {SECRET}.

## NPC: Dr. Ida Voss ||{SECRET}||

## Locations
- [[The Anchor Inn]]: a pub
- Pier 4: where {SECRET} sleeps

## Weather
Sleet, and {SECRET}.
"""

SHAPES = {
    "dossier": DOSSIER,
    "forum post": FORUM_POST,
    "plain text": PLAIN_TEXT,
    "tables": TABLES,
    "Obsidian": OBSIDIAN,
}

# From another game: it has no type, and no heading that means anything to the bot.
OTHER_GAME = f"""**Low Tide at Marram**

A body has come ashore in a town with no missing people.

Old Penhallow:

She runs the shop, and saw {SECRET}.

The slipway:

Locked from the inside. Old Penhallow has the key.

Whodunnit:

{SECRET} did.

What people say:

- The sea is warm (secretly {SECRET})
- Dogs avoid the beach
  - They smell {SECRET}.
"""
