"""Comparing a transcript: an output in which ¦ marks a read."""

import checker


def mismatch(mode, given, answer, transcript, source="", **more):
    """Compare as the judge does: with the reads only if the text alone leaves a doubt."""
    expected, parts = checker.Expected(answer, given, **more), transcript.split("¦")
    output = "".join(parts)
    found = checker.find_mismatch(mode, expected, output)
    if not (found.may_be_prompts if found else checker.needs_reads(mode, expected, output)):
        return found
    offsets = tuple(len("".join(parts[:at])) for at in range(1, len(parts)))
    source += " ".join(part for part in parts[:-1] if "~" not in part)  # ~ marks computed text.
    return checker.find_mismatch(mode, expected, output, checker.Reads(offsets, source))
