"""A forum or a chat puts a player's handle over a post. The reader knows only the names of the fight."""

import re

from tracker.fight.state import State

# What a forum writes between the name and the end of a heading: «, сегодня в 21:14».
_WHEN = r"\b(?:[\d ,./—–•·(\[-]|сегодня|вчера|в|today|yesterday|at){1,30}?(?P<time>\d\d?:\d\d)(?: ?[ap]m)?[)\]]?"
# With no colon after it, a handle signs the text only if a sentence of its own follows, or a single word.
_NEW_SENTENCE = r"(?=(?-i:[A-ZА-ЯЁ])|\w+\W*\Z)"


def with_names_for_handles(text: str, state: State) -> str:
    """Put the character's name in each heading such as "@anna:". In "@anna, run!" she is only spoken to."""
    for combatant in state.everyone():
        if not combatant.sheet.player:
            continue
        handle = (combatant.sheet.handle or "").removeprefix("@")
        if handle:
            heading = rf"(?im)^ *@?{re.escape(handle)}(?:{_WHEN})? *(?::|\r?$)"
            text = _renamed(text, heading, combatant.name)
        opening = rf"(?i)\A\s*@{re.escape(handle or combatant.name)}(?P<time>)(?::| +{_NEW_SENTENCE})"
        text = _renamed(text, opening, combatant.name)
    return text


def _renamed(text: str, heading: str, name: str) -> str:
    return re.sub(heading, lambda found: f"{name} {found['time']}:" if found["time"] else f"{name}:", text)
