"""Find the declaration in a post: take out quotes, speech and markup, and list the places where it may be."""

import html
import re
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from tracker.fight.spelling import printable

# With more words than this, a text with no marked declaration is read as a story.
_LONGEST_DECLARATION = 45
# A quotation this short, with no mark at its end, is a name and not speech.
_LONGEST_QUOTED_NAME = 3
_SHORTEST_STORY = 20
_FLAGS = re.IGNORECASE | re.DOTALL
_QUOTE_TAG = re.compile(r"[\[<](/?)(?:quote|blockquote|цитата|s|strike|del)(?:[= ][^\]>\n]{0,200})?[\]>]", re.I)
_QUOTED_LINE = re.compile(r"^ *>(?!!).*$|~~[^~\n]*~~|https?://\S+|(?<!\w)@\w+", re.MULTILINE)
_SPOILER = re.compile(
    r"[\[<](?:spoiler|спойлер|hide|details|code)[^\]>\n]{0,80}[\]>](.*?)"
    r"(?:[\[<]/(?:spoiler|спойлер|hide|details|code)[\]>]|\Z)"
    r"|\|\|([^|]+)\|\||>!([^<>]+)!<|```([^`]+)```",
    _FLAGS,
)
_ASIDE = re.compile(
    r"(?<![\w(])\(\((?=[^\s(])([^\n]{0,600}?)\)\)|\[(?:ooc|off\w*)\](.*?)(?:\[/\w+\]|\Z)"
    r"|[(\[](?:ooc|офф?(?:топ)?|вне игры)\b([^)\]]{0,600})[)\]]"
    r"|(?:(?<!\S)//|^ *(?:ooc|офф?(?:топ)?|p\.? ?s|з\.?ы)\b[.:]?)([^\n]*)",
    _FLAGS | re.MULTILINE,
)
_TAG = re.compile(r"\[/?(?:[a-z]+|\*)(?:=[^\]\n]{0,80})?\]|</?[a-z]+(?: [^<>\n]{0,200})?/?>|[*_`#]+(?!\d)|\*+", re.I)
_LINE_BREAK_TAG = re.compile(r"<br ?/?>|</p>|</li>|</summary>", re.I)
_TIME = r"\[?(?:\d\d?[./]\d\d?[./]\d{2,4},? )?\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?\]?"
_CHAT_LINE = re.compile(rf"{_TIME} ?-? ?<?([^:>\n]{{1,40}})[:>](.*)|([^:\n]{{1,40}}?),? \(?{_TIME}\)?(?::(.*))?", re.I)
_STAMP_LINE = re.compile(
    rf"^ *(?:(?:сегодня|вчера|today|yesterday|\d\d? \w+\.?(?: \d{{4}})?)[, ]+(?:в |at )?)?{_TIME} *(?:\r?\n|\Z)",
    re.I | re.MULTILINE,
)
_WROTE = re.compile(r"\A(\s*\S+(?: \S+)??) (?:(?:на)?писал(?:а|\(а\))?|пишет|сказал\(а\)|wrote|writes) *:", re.I)
_MARKER = re.compile(
    r"(?:^|(?<=[.!?] ))[ (\[]*(?:(?:моя|мой|мои|my) )?"
    r"(?:заявк[аи]|действи[яе]|итого?|ход|(?:по )?механик[ае]|мех|тех\w*|кратко|коротко|tl;? ?dr"
    r"|actions?|declaration|summary|mechanic\w+|turn|in short)(?: \d| на ход| \w+(?=:))? *(?::|[—–] |- |$)",
    re.I | re.MULTILINE,
)
_LIST_ITEM = re.compile(r" *(?:\d[.)]|[-•*+] |\[\*\]|<li>)")
_BOLD_LINE = re.compile(r" *(?:\[\w+[^\]]{0,20}\])*(?:\*\*|\[b\]|<b>|<strong>)", re.I)
_BOLD = re.compile(r"(?:\*\*|\[b\]|<b>)((?:[^\s*\[<]+ ){2}[^*\[<]+)(?:\*\*|\[/b\]|</b>)", re.I)
_SPEECH = re.compile(r'«([^«»]*)»|"([^"\n]*)"|[“„]([^“”„]*)[”“]')
_SPOKEN_LINE = re.compile(r" *(?:[—–]|- ?(?=[А-ЯЁA-Z].*(?:[!?]|, -)))")
_SPEECH_DASH = re.compile(r"(?<=[,.!?…]) *[—–-] ")

# Tells whether a text names someone: another player, or a companion of the author's.
NameTest = Callable[[str], bool]


class Passage(NamedTuple):
    """A part of a post that may be its declaration."""

    text: str
    # It tells a story, in which most verbs are not deeds.
    is_story: bool = False
    # It is set apart with no marker, so it may hold only the dice.
    may_be_dice: bool = False


class Post(NamedTuple):
    # The likeliest first.
    passages: list[Passage]
    # Spoilers, off-topic brackets and a dice bot's lines, where the dice may be.
    asides: str


def _without_quotes(text: str) -> str:
    """Take out what is quoted from other posts, or struck out. Quotes may be nested."""
    kept = []
    depth = 0
    start = 0
    for tag in _QUOTE_TAG.finditer(text):
        if not depth:
            kept.append(text[start : tag.start()])
        depth = max(0, depth - 1) if tag[1] else depth + 1
        start = tag.end()
    kept.append(text[start:])
    return _QUOTED_LINE.sub("", "".join(kept))


def _with_closing_lines_apart(text: str) -> str:
    """Make a spoiler of the “>” lines that end a story. A quotation comes before its answer, so they are none."""
    lines = text.rstrip().split("\n")
    closing = list(takewhile(lambda line: line.startswith("> "), reversed(lines)))[::-1]
    story = "\n".join(lines[: len(lines) - len(closing)])
    if not closing or len(story.split()) <= _SHORTEST_STORY:
        return text
    return "\n".join([story, "[spoiler]", *(f";{line[2:]}" for line in closing), "[/spoiler]"])


def _own_messages(text: str, is_other_player: NameTest) -> str:
    """Take out a chat's names and times, and what other players wrote. A bot's lines become asides."""
    lines = []
    speaker = ""
    for line in text.split("\n"):
        header = _CHAT_LINE.fullmatch(line.strip())
        if header:
            speaker = header[1] or header[3]
            line = header[2] or header[4] or ""
        if re.search(r"(?i)bot\b|бот\b|dice", speaker):
            lines.append(f"// {line}")
        elif not re.fullmatch("(?i)gm|dm|гм|мастер", speaker) and not is_other_player(speaker):
            lines.append(line)
        if header and line:
            speaker = ""
    return "\n".join(lines)


def with_plain_heading(text: str) -> str:
    """Leave only the nick of a forum's heading: take out «написал(а)», and lines that hold only a date and time."""
    return _WROTE.sub(r"\1:", _STAMP_LINE.sub("", text))


def signatures_of(text: str) -> list[str]:
    """List what may name the author: the name over a chat's last message, and the words that open the text."""
    lines = _without_quotes(text).strip().split("\n")
    headers = filter(None, (_CHAT_LINE.fullmatch(line.strip()) for line in reversed(lines)))
    names = (header[1] or header[3] for header in headers)
    speakers = [name for name in names if not re.search(r"(?i)bot\b|бот\b", name)]
    openings = [_TAG.sub("", line)[:80] for line in lines if line.strip()]
    # Under a nick that nobody has, the post begins on the next line.
    has_heading = bool(openings) and (len(openings[0].split()) == 1 or _CHAT_LINE.fullmatch(openings[0]))
    if len(speakers) > 1:
        return speakers[:1]
    return [*speakers, *openings[: 2 if has_heading else 1]]


def _without_speech(text: str, is_companion: NameTest) -> str:
    """Take out what is said aloud, but for orders to a companion."""

    def kept(speech: str) -> str:
        return f"\n{speech}\n" if is_companion(speech) else " "

    def unquoted(found: re.Match[str]) -> str:
        speech = found[found.lastindex or 0]
        is_name = len(speech.split()) <= _LONGEST_QUOTED_NAME and speech[-1:].isalnum()
        return speech if is_name else kept(speech)

    lines = []
    for line in text.split("\n"):
        if _SPOKEN_LINE.match(line):
            # Speech and the author's own words take turns between the dashes.
            parts = _SPEECH_DASH.split(line.strip(" —–-"))
            line = kept(" ".join(parts[::2])) + " ".join(parts[1::2])
        lines.append(line)
    return _SPEECH.sub(unquoted, "\n".join(lines))


def _without_list_numbers(text: str) -> str:
    """Put each item of a numbered list on a line of its own, and mark it as a new deed with a semicolon."""
    first = re.search(r"(?:^|(?<=:)) *1([.)])(?!\d)", text, re.MULTILINE)
    if first:
        for number in range(1, 10):
            item = rf"{number}{re.escape(first[1])}(?!\d)"
            at_line_start = re.compile(rf"(?:^|(?<=:)) *{item}", re.MULTILINE)
            pattern = at_line_start if at_line_start.search(text) else re.compile(rf"(?<=\s){item}(?= *[^\W\d])")
            text = pattern.sub("\n;", text, count=1)
    return re.sub(r"(?m)^ *[-•+] ", ";", text)


def _after_marker(text: str, is_companion: NameTest) -> str:
    """Return what follows a word such as «Заявка:», up to the end of its paragraph or list."""
    is_short = len(text.split()) <= _LONGEST_DECLARATION
    marker = _MARKER.search(text)
    if marker is None or (is_short and text[: marker.start()].rpartition("\n")[2].strip()):
        return ""
    first, *later = re.split(r"\n *\n", text[marker.end() :].strip())
    paragraphs = [first]
    for part in later:
        heading = re.match(r" *(\w+):", part)
        if _LIST_ITEM.match(part) or _MARKER.match(part) or (heading and is_companion(heading[1])):
            paragraphs.append(part)
    return _MARKER.sub(";", re.sub(r"(?m)^ *[—–] ", ";", "\n".join(paragraphs)))


def _inside(pattern: re.Pattern[str], text: str) -> str:
    return "\n".join(found[found.lastindex or 0] for found in pattern.finditer(text))


def _set_apart(text: str) -> str:
    """Return the lines of a list, and what is in bold."""
    lines = []
    for line in text.split("\n"):
        is_item = _LIST_ITEM.match(line) and not _SPOKEN_LINE.match(line)
        lines.append(line if is_item or _BOLD_LINE.match(line) else _inside(_BOLD, line))
    return "\n".join(filter(None, lines))


def post_of(text: str, is_other_player: NameTest, is_companion: NameTest) -> Post:
    def cleaned(part: str) -> str:
        return _without_speech(_without_list_numbers(_TAG.sub("", part)), is_companion).strip()

    text = _LINE_BREAK_TAG.sub("\n", html.unescape(text))
    text = "\n".join(" ".join(printable(line).split()) for line in text.splitlines())
    text = _own_messages(_without_quotes(_with_closing_lines_apart(text)), is_other_player)
    spoilers = _inside(_SPOILER, text)
    asides = _inside(_ASIDE, text)
    body = _ASIDE.sub("", _SPOILER.sub("\n", text))
    is_long = len(text.split()) > _LONGEST_DECLARATION
    marked = [Passage(cleaned(_after_marker(_TAG.sub("", part), is_companion))) for part in (body, spoilers, asides)]
    apart = [Passage(cleaned(part), may_be_dice=True) for part in (spoilers, _set_apart(body) if is_long else "")]
    whole = Passage(cleaned(body), is_story=is_long)
    passages = [*marked, *apart, whole, Passage(cleaned(asides), is_story=is_long)]
    return Post([passage for passage in passages if passage.text], cleaned(f"{spoilers}\n{asides}"))
