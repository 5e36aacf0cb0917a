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
    msg("This is too large to send. Remove a large file."),
    msg("Use letters, digits, dots, - and _, with / after a folder, as in util/list.h."),
    msg("There is already a file called {name}.", name="{name}"),
    *(msg("Saving…"), msg("Draft saved"), msg("Kept under Earlier versions"), msg("Bring it back")),
    msg("Not on the server yet, but kept in this browser."),
    msg("Not saved. Keep this page open."),
    msg("{file}, line {line}", file="{file}", line="{line}"),
    msg("Line {line}", line="{line}"),
    msg("The server did not answer, so this may not have arrived. Send it again: it counts once."),
    msg("You were signed out, so nothing was sent. Sign in, and send it again."),
    msg("The files that you sent are too large for the editor, which still has your draft."),
    msg("The files could not be read. If they have changed, choose them again."),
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
