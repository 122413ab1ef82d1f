"""The SQL that deletes all that is stored of a table, a server's characters or a person."""

from collections.abc import Iterator, Sequence

from rules.documents.clues import Notebook
from rules.documents.preferences import Preferences

Statement = tuple[str, Sequence[object]]

_WITHOUT_CHARACTER = """owner IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM characters WHERE guild = versions.guild AND id = document)"""
# Whether the event in `value` holds a character's quoted `name` without its player: as its subject, or in a tag's name.
_BY_NAME = """instr(value, '"Imago of ' || substr(name, 2)) OR instr(value, '"Shadow of ' || substr(name, 2))
    OR (NOT instr(value, '"who":') AND name IN (
        json_quote(json_extract(value, '$.name')),
        json_quote(json_extract(value, '$.label')),
        json_quote(json_extract(value, '$.known_as')),
        json_quote(json_extract(value, '$.displaces'))
    ))"""


def of_table(table: int) -> Iterator[Statement]:
    """Yield the statements that erase a table.

    Its characters are put away. Its delivery record keeps only the ids of the messages to take down.
    """
    yield "DELETE FROM tables WHERE id = ?", (table,)
    yield "UPDATE characters SET table_id = NULL WHERE table_id = ?", (table,)
    for name in ("log", "versions", "snapshots", "members"):
        yield f"DELETE FROM {name} WHERE table_id = ?", (table,)
    yield "DELETE FROM deliveries WHERE table_id = ? AND NOT json_valid(CAST(record AS TEXT))", (table,)
    yield (
        """UPDATE deliveries SET wipe_due = 1,
        record = CAST(json_remove(CAST(record AS TEXT), '$.prompts', '$.unread', '$.cards') AS BLOB)
        WHERE table_id = ?""",
        (table,),
    )


def of_put_away_characters(condition: str, *parameters: object) -> Iterator[Statement]:
    """Yield the statements that erase the put-away characters that meet a condition.

    The condition may name `guild` and `owner`. Uploads that wait for those players' word go too.
    """
    yield f"DELETE FROM characters WHERE {condition} AND table_id IS NULL", parameters
    yield from of_words_without_character(condition, *parameters)


def of_words_without_character(condition: str, *parameters: object) -> Iterator[Statement]:
    """Yield the statement that erases the versions that meet a condition and belong to no character any more."""
    yield f"DELETE FROM versions WHERE {condition} AND {_WITHOUT_CHARACTER}", parameters


def of_authorship(user: int) -> Iterator[Statement]:
    """Yield the statement that takes someone's id off what they wrote in others' documents. The words stay."""
    yield "UPDATE versions SET actor = NULL WHERE actor = ?", (user,)


def of_member(table: int, user: int, *, last_admin: bool) -> Iterator[Statement]:
    """Yield the statements that erase a person from a table whose latest step no longer names them.

    A last Admin's hunts and log go too.
    """
    yield "DELETE FROM members WHERE user = ? AND table_id = ?", (user, table)
    yield "UPDATE deliveries SET wipe_due = 1 WHERE table_id = ?", (table,)
    yield (
        "DELETE FROM snapshots WHERE table_id = ?1 AND step < (SELECT max(step) FROM snapshots WHERE table_id = ?1)",
        (table,),
    )
    # A whole version of a notebook starts with its writer, and is found by that even if the rest is damaged.
    yield (
        """DELETE FROM versions WHERE table_id = ?1 AND document IN (
            SELECT document FROM versions
            WHERE table_id = ?1 AND kind = ?2 AND CAST(substr(body, 1, 40) AS TEXT) GLOB ?3
        )""",
        (table, Notebook.kind, f'{{"writer":{user}[,}}]*'),
    )
    if last_admin:
        yield "DELETE FROM log WHERE table_id = ?", (table,)
        yield (
            "DELETE FROM versions WHERE table_id = ? AND kind NOT IN (?, ?)",
            (table, Preferences.kind, Notebook.kind),
        )
    else:
        yield from _of_log_mentions(table, user)


def _of_log_mentions(table: int, user: int) -> Iterator[Statement]:
    """Yield the statements that erase from a log a person's own actions, and each event that names them.

    An entry too damaged to tell apart is emptied.
    """
    yield "DELETE FROM log WHERE table_id = ? AND actor = ?", (table, user)
    for column in ("public", "private"):
        events = f"CAST({column} AS TEXT)"
        yield (
            f"""WITH names (name) AS MATERIALIZED (
                SELECT DISTINCT json_quote(label) FROM versions JOIN tables USING (guild)
                WHERE owner = ?1 AND tables.id = ?2
            )
            UPDATE log SET {column} = CAST((
                SELECT json_group_array(json(value))
                FROM json_each(iif(json_valid({events}), {events}, '[]'))
                WHERE type = 'object' AND NOT instr(value, ?1) AND NOT EXISTS (SELECT 1 FROM names WHERE {_BY_NAME})
            ) AS BLOB)
            WHERE table_id = ?2
                AND (instr({events}, ?1) OR EXISTS (SELECT 1 FROM names WHERE instr({events}, substr(name, 2))))""",
            (user, table),
        )
