"""Which heading a link means, however the editor spelt it."""

from rules.files.markdown.headings import bare_slug, page_name, slug
from rules.files.markdown.outline import Chapter
from rules.files.markdown.prose import MarkdownLink
from rules.files.spelling import closest, fold_key, shorten


class Targets:
    def __init__(self, chapters: list[Chapter]) -> None:
        # From the strictest spelling to the loosest.
        self._indexes = [(spell, dict[str, list[Chapter]]()) for spell in (fold_key, slug, bare_slug)]
        self._names = {fold_key(chapter.name): chapter.name for chapter in chapters}
        for chapter in chapters:
            for spell, index in self._indexes:
                for spelling in {spell(chapter.name), spell(chapter.text)} - {""}:
                    index.setdefault(spelling, []).append(chapter)

    def find(self, link: MarkdownLink) -> list[Chapter]:
        page, _, fragment = link.target.rpartition("#")
        for typed in (link.target, fragment, page_name(page or fragment), link.text):
            for spell, index in self._indexes:
                if found := index.get(spell(typed)):
                    named = [chapter for chapter in found if spell(chapter.name) == spell(typed)]
                    return named or found
        return []

    def describe_dead(self, link: MarkdownLink) -> str:
        typed = link.text or link.target
        guess = closest(typed, self._names, 70)
        return shorten(typed) + (f" ({shorten(guess)}?)" if guess else "")
