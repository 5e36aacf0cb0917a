"""The messages that the pages' scripts show. A script asks for one by its English text."""

from grader.model.messages import Message, msg

_WORDS = (
    msg(
        "This cannot be sent: the limit is {size} MiB and {count} files at a time. Check that you "
        "chose the right file.",
        size="{size}",
        count="{count}",
    ),
    msg("Tab indents. To leave, press Esc and then Tab."),
)
# CodeMirror's own, which it also asks for by their English text.
_OF_THE_EDITOR = (
    *(msg("Find"), msg("Replace"), msg("next"), msg("previous"), msg("all"), msg("close")),
    *(msg("match case"), msg("regexp"), msg("by word"), msg("replace"), msg("replace all")),
    *(msg("Go to line"), msg("go"), msg("current match"), msg("on line"), msg("Completions")),
    *(msg("replaced $ matches"), msg("replaced match on line $"), msg("Control character")),
    msg("Selection deleted"),
)


def words_in(language: str) -> dict[str, str]:
    """Translate each message, and leave its blanks for the script to fill."""
    words: tuple[Message, ...] = (*_WORDS, *_OF_THE_EDITOR)
    return {each.template: each.render(language) for each in words}
