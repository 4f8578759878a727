"""Help: this screen's keys, the commands, the rules in brief, the tables and the fight's house rules."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, groupby, zip_longest
from operator import itemgetter
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.fight.definitions import HouseRules
from tracker.fight.schema import keywords
from tracker.fight.spelling import normalise
from tracker.rules.tables import DAMAGE, FLASH_EFFECTS, PANIC_FORMS
from tracker.text.describe.definitions import house_rules
from tracker.text.grammar import VERB_WORDS, VERBS
from tracker.text.language.i18n import N_, _, translate
from tracker.text.language.labels import label
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Span, capital, column
from tracker.ui import requests
from tracker.ui.actions import Action, Actions, keys_of, with_headings
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import key_label
from tracker.ui.router.rows import Row, labelled, prose, wrap
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import ReaderDialog
from tracker.ui.screens.palette import action_words
from tracker.ui.widgets.drawn import Draw
from tracker.ui.widgets.inputs import PlainInput

_RULES = (
    (
        N_("Rolls"),
        N_(
            "d20 + stat + skill succeeds on 11. Opposed rolls compare totals. A natural 1 that fails is critical:"
            " it does no harm, but the GM may add a complication."
        ),
    ),
    (
        N_("Actions"),
        N_(
            "Three a turn; a familiar or device has one and an auxiliary that is never an attack. They refill "
            "when the turn ends, so a defence is paid from the turn to come. Cover, speech and moves under 5 m "
            "are free."
        ),
    ),
    (
        N_("Attack"),
        N_(
            "Strength in melee, dexterity at range, against a dodge or a block, or 11 if undefended. Bullets "
            "cannot be blocked. An aimed attack must win two pairs of rolls to hit the spot."
        ),
    ),
    (
        N_("Counter"),
        N_(
            "Unarmed or fencing against melee, or magic that reflects. The loser is hit and off-balance: no "
            "active defence, no multiple attack, and one action next turn."
        ),
    ),
    (
        N_("Cover"),
        N_(
            "Stops shots until one attacks or throws, which exposes until one's next turn. It always stops "
            "grenades, and never melee."
        ),
    ),
    (
        N_("Damage"),
        N_(
            "The one hit rolls d20 + endurance + armour − lethality. With no armour or ward, a toughness roll "
            "makes the result one row milder."
        ),
    ),
    (N_("Fear"), N_("d20 + spirit; 10 or less is a turn of panic.")),
    (N_("Holding"), N_("At the end of each turn, d20 + endurance − turns held, for each reflex held back.")),
    (N_("Fields"), N_("Antimagic stops magic and wards. An EM field subtracts its strength from psionic attacks.")),
)
_FORM_KEYS = N_(
    "In a form, digits and ↑↓ choose a combatant, {zone} a zone and {side} a side; a field's letter changes it, "
    "Tab goes to the next, + and − set the modifier, and ! forces what the rules refuse."
)
_CLAUSES = N_(
    "WHO is names with commas between, side:NAME, zone:NAME, template:NAME or all. "
    "DEFENCE is dodge, block, counter or undefended. "
    "A command may end in by NAME, mod ±N, force, and last dice 14 ? =17."
)


def _key_rows(keyed: Sequence[tuple[str, Action[Any]]], key_width: int, width: int) -> list[Row]:
    """In as many columns as fit."""
    columns = max(1, width // 37)
    size = width // columns
    blocks = [
        [
            [Span(column("" if line else key, key_width), "key"), Span(column(text, size - key_width))]
            for line, row in enumerate(prose(_(action.title), size - key_width - 1))
            for text in ["".join(span.text for span in row.spans)]
        ]
        for key, action in keyed
    ]
    height = -(-sum(map(len, blocks)) // columns)
    stacks: list[list[list[Span]]] = [[]]
    for block in blocks:
        if len(stacks[-1]) >= height:
            stacks.append([])
        stacks[-1] += block
    return [Row([*chain(*cells)]) for cells in zip_longest(*stacks, fillvalue=[Span(" " * size)])]


def _keyed(actions: Iterable[Action[Any]], among: Actions, chosen: dict[str, str]) -> list[tuple[str, Action[Any]]]:
    return [("".join(map(key_label, keys_of(action, among, chosen)[:1])), action) for action in actions]


def _key_width(actions: Actions, chosen: dict[str, str]) -> int:
    return max((len(key) for key, _action in _keyed(actions, actions, chosen)), default=0) + 1


def _under(heading: str, rows: list[Row]) -> list[Row]:
    if not rows:
        return []
    return [*([Row([Span(heading, "accent")])] if heading else []), *rows, Row()]


def _keys(actions: Actions, chosen: dict[str, str], width: int, leading: Sequence[str] = ()) -> list[Row]:
    key_width = _key_width(actions, chosen)
    sections = []
    for task, group in groupby(with_headings(actions, leading), itemgetter(0)):
        keyed = _keyed((action for _task, action in group), actions, chosen)
        sections.append(_under(task and _(task), _key_rows(keyed, key_width, width)))
    if any(action.id == "attack" for action in actions):
        text = _(_FORM_KEYS).format(zone=key_label("z"), side=key_label("s"))
        sections.insert(1, [*prose(text, width, "dim"), Row()])
    return [*chain(*sections)][:-1]


def _verb_rows(verbs: Iterable[str], width: int) -> list[Row]:
    lines = ([Span(_(VERBS[verb].usage), "strong"), Span(f"  {_(VERBS[verb].summary)}", "dim")] for verb in verbs)
    return [row for line in lines for row in wrap(line, width, hang=4)]


def _commands(width: int) -> list[Row]:
    return [*prose(_(_CLAUSES), width, "dim"), Row(), *_verb_rows(VERBS, width)]


def _rules(width: int, rules: Iterable[tuple[str, str]] = _RULES) -> list[Row]:
    return [row for name, text in rules for row in labelled(_(name), [Span(_(text))], 12, width)]


def _found(actions: Actions, chosen: dict[str, str], query: str, width: int) -> list[Row]:
    """The keys, commands and rules that have every word of the query."""

    def has(*texts: str) -> bool:
        return all(word in normalise(" ".join(texts)) for word in normalise(query).split())

    keyed = _keyed((each for each in actions if has(action_words(each), each.task and _(each.task))), actions, chosen)
    verbs = [
        name
        for name, verb in VERBS.items()
        if has(_(verb.usage), verb.summary, translate(verb.summary, "ru"), *VERB_WORDS.forms(name))
    ]
    return [
        *_under(_("Keys"), _key_rows(keyed, _key_width(actions, chosen), width)),
        *_under(_("Commands"), _verb_rows(verbs, width)),
        *_under(_("Rules"), _rules(width, (rule for rule in _RULES if has(*map(_, rule))))),
    ] or prose(_("Nothing found."), width, "dim")


def _outcome(outcome: str) -> str:
    if outcome in FLASH_EFFECTS:
        return f"{label(outcome)} −{-FLASH_EFFECTS[outcome].mod} ({FLASH_EFFECTS[outcome].turns})"
    if outcome == "sense-lost":
        return _("blind or deaf for life")
    return label(outcome)


def _tables(width: int) -> list[Row]:
    rows = []
    for grenade, table in DAMAGE.items():
        name = _("A hit") if grenade is None else capital(local_word(keywords.GRENADE_KIND, grenade))
        spans = []
        low = 1
        for high, outcome in table:
            totals = str(high) if low == high else f"{low}–{high}"
            spans += [Span(totals, "key"), Span(f" {_outcome(outcome)}".replace(" ", "\u00a0") + "   ")]
            low = high + 1
        rows += [*labelled(name, spans, 14, width), Row()]
    panic = [
        span
        for face, form in enumerate(PANIC_FORMS, 1)
        for span in (Span(str(face), "key"), Span(f" {label(form)}   "))
    ]
    return [*rows, *labelled(_("Panic, d3"), panic, 14, width)]


def _house_rules(rules: HouseRules, width: int) -> list[Row]:
    changed = house_rules(rules, changed_only=True)
    return [
        row
        for rule in house_rules(rules)
        for row in prose(f"{'*' if rule in changed else ' '} {rule}", width, "strong" if rule in changed else "dim")
    ] + [Row(), *prose(_("* differs from the default"), width, "dim")]


class HelpScreen(ReaderDialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("slash", "search"), Binding("escape", "back", priority=True)]

    def __init__(self, app_state: AppState, request: requests.ShowHelp) -> None:
        self._actions = request.actions
        chosen = app_state.settings.keys
        chapters: list[tuple[str, Draw]] = [
            (_("Keys"), partial(_keys, request.actions, chosen, leading=request.leading)),
            (_("Commands"), _commands),
            (_("Rules"), _rules),
            (_("Tables"), _tables),
        ]
        if request.rules is not None:
            chapters.append((_("House rules"), partial(_house_rules, request.rules)))
        super().__init__(app_state, _("Help"), [(name, partial(self._draw, draw)) for name, draw in chapters])
        self._query = PlainInput(_("Type to search"), "query")
        self._query.display = False

    def _draw(self, chapter: Draw, width: int) -> Sequence[Row]:
        query = self._query.value.strip()
        if query:
            return _found(self._actions, self.app_state.settings.keys, query, width)
        return chapter(width)

    def compose_body(self) -> ComposeResult:
        yield self._query
        yield from super().compose_body()

    def _set_searching(self, is_searching: bool) -> None:
        self._query.display, self.query_one("#tabs").display = is_searching, not is_searching
        self._query.value = ""
        self.set_focus(self._query if is_searching else None, scroll_visible=False)
        self.redraw()

    def action_search(self) -> None:
        self._set_searching(True)

    def action_back(self) -> None:
        if self._query.display:
            self._set_searching(False)
        else:
            self.action_close()

    def action_turn(self, step: int) -> None:
        self._set_searching(False)
        super().action_turn(step)

    def on_input_changed(self) -> None:
        self.text.scroll_to(y=0, animate=False)
        self.redraw()

    def hints(self) -> Hints:
        if self._query.display:
            return [("pagedown", _("scroll")), ("escape", _("back"))]
        return [("/", _("search")), *super().hints()]
