"""The help dialog opens on a few keys. Its other tabs have all the keys, the commands, the rules and the tables."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, groupby, zip_longest
from operator import attrgetter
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
from tracker.ui.actions import Action, Actions, keys_of
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import key_label
from tracker.ui.router.rows import Row, labelled, prose, unbreakable, wrap
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import ReaderDialog
from tracker.ui.screens.palette import action_words, heading_label
from tracker.ui.widgets.drawn import Draw
from tracker.ui.widgets.inputs import PlainInput

_MIN_COLUMN_WIDTH = 37
_RULE_NAME_WIDTH = 12
_TABLE_NAME_WIDTH = 14
# With the three keys of help itself, the first page has twenty at most.
_MOST_FIRST_KEYS = 17
# The actions that end the first page, on each screen that has them.
_BASIC_ACTIONS = ("above", "below", "palette", "quit")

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

# One line of one column in the list of keys.
_Cell = list[Span]


class _KeyList:
    """Draws a screen's actions beside their keys, in as many columns as fit."""

    def __init__(self, actions: Actions, chosen_keys: dict[str, str], width: int) -> None:
        self._actions = actions
        self._chosen_keys = chosen_keys
        self._column_count = max(1, width // _MIN_COLUMN_WIDTH)
        self._column_width = width // self._column_count
        longest_key = max((len(self._first_key(action)) for action in actions), default=0)
        self._key_width = longest_key + 1

    def _first_key(self, action: Action[Any]) -> str:
        keys = keys_of(action, self._actions, self._chosen_keys)
        return key_label(keys[0]) if keys else ""

    def _cells(self, action: Action[Any]) -> list[_Cell]:
        """Draw an action's key, with its title wrapped beside it."""
        title_width = self._column_width - self._key_width
        key = self._first_key(action)
        cells = []
        for row in prose(_(action.title), title_width - 2):
            text = "".join(span.text for span in row.spans)
            cells.append([Span(column(key, self._key_width), "key"), Span(column(text, title_width))])
            key = ""
        return cells

    def rows(self, shown: Iterable[Action[Any]]) -> list[Row]:
        """Draw some of the actions. No action is split between two columns."""
        blocks = [self._cells(action) for action in shown]
        height = math.ceil(sum(map(len, blocks)) / self._column_count)
        columns: list[list[_Cell]] = [[]]
        for block in blocks:
            if len(columns[-1]) >= height:
                columns.append([])
            columns[-1] += block
        blank = [Span(" " * self._column_width)]
        return [Row(list(chain(*cells))) for cells in zip_longest(*columns, fillvalue=blank)]


def _section(heading: str, rows: list[Row]) -> list[Row]:
    """Put any heading above the rows, and a blank row below. A section with no rows is left out."""
    if not rows:
        return []
    if heading:
        rows = [Row([Span(heading, "accent")]), *rows]
    return [*rows, Row()]


def _first_actions(actions: Actions, leading: Sequence[str]) -> list[Action[Any]]:
    """Choose the actions for the first page: all of them if they are few, or else the leading and the basic ones."""
    if len(actions) <= _MOST_FIRST_KEYS:
        return list(actions)
    by_id = {action.id: action for action in actions}
    basic = [action_id for action_id in _BASIC_ACTIONS if action_id in by_id]
    chosen = [action_id for action_id in leading or by_id if action_id not in basic]
    # The menu leads to all the rest, so it comes first.
    chosen.sort(key=lambda action_id: action_id != "menu")
    del chosen[_MOST_FIRST_KEYS - len(basic) :]
    return [by_id[action_id] for action_id in chosen + basic]


def _first_chapter(first: Actions, actions: Actions, chosen_keys: dict[str, str], width: int) -> list[Row]:
    """Draw the page that help opens on."""
    rows = _section(_("Most useful now"), _KeyList(actions, chosen_keys, width).rows(first))
    if any(action.id == "tag" for action in actions):
        rows += prose(_("To select someone, type the number that begins their row."), width, "dim")
    return rows


def _keys_chapter(actions: Actions, chosen_keys: dict[str, str], width: int) -> list[Row]:
    """Draw all the keys, with a section for each task."""
    key_list = _KeyList(actions, chosen_keys, width)
    sections = []
    for task, group in groupby(actions, attrgetter("task")):
        sections.append(_section(heading_label(task), key_list.rows(group)))
    is_at_table = any(action.id == "attack" for action in actions)
    if is_at_table:
        text = _(_FORM_KEYS).format(zone=key_label("z"), side=key_label("s"))
        sections.insert(0, [*prose(text, width, "dim"), Row()])
    rows = list(chain(*sections))
    # The last section needs no blank row below it.
    return rows[:-1]


def _verb_rows(names: Iterable[str], width: int) -> list[Row]:
    rows = []
    for name in names:
        verb = VERBS[name]
        spans = [Span(_(verb.usage), "strong"), Span(f"  {_(verb.summary)}", "dim")]
        rows += wrap(spans, width, hang=4)
    return rows


def _commands_chapter(width: int) -> list[Row]:
    return [*prose(_(_CLAUSES), width, "dim"), Row(), *_verb_rows(VERBS, width)]


def _rule_rows(rules: Iterable[tuple[str, str]], width: int) -> list[Row]:
    rows = []
    for name, text in rules:
        rows += labelled(_(name), [Span(_(text))], _RULE_NAME_WIDTH, width)
    return rows


def _search_results(actions: Actions, chosen_keys: dict[str, str], query: str, width: int) -> list[Row]:
    """Draw the keys, commands and rules that have every word of the query."""
    words = normalise(query).split()

    def matches(*texts: str) -> bool:
        searched = normalise(" ".join(texts))
        return all(word in searched for word in words)

    found_actions = [action for action in actions if matches(action_words(action), heading_label(action.task))]
    found_verbs = []
    for name, verb in VERBS.items():
        if matches(_(verb.usage), verb.summary, translate(verb.summary, "ru"), *VERB_WORDS.forms(name)):
            found_verbs.append(name)
    found_rules = [(name, text) for name, text in _RULES if matches(_(name), _(text))]

    rows = _section(_("Keys"), _KeyList(actions, chosen_keys, width).rows(found_actions))
    rows += _section(_("Commands"), _verb_rows(found_verbs, width))
    rows += _section(_("Rules"), _rule_rows(found_rules, width))
    return rows or prose(_("Nothing found."), width, "dim")


def _outcome_label(outcome: str) -> str:
    if outcome in FLASH_EFFECTS:
        effect = FLASH_EFFECTS[outcome]
        return f"{label(outcome)} −{-effect.mod} ({effect.turns})"
    if outcome == "sense-lost":
        return _("blind or deaf for life")
    return label(outcome)


def _damage_table_spans(table: Iterable[tuple[int, str]]) -> list[Span]:
    """Show each range of totals with its outcome. The table gives the highest total of each range."""
    spans = []
    low = 1
    for high, outcome in table:
        totals = str(high) if low == high else f"{low}–{high}"
        text = unbreakable(f" {_outcome_label(outcome)}")
        spans += [Span(totals, "key"), Span(text + "   ")]
        low = high + 1
    return spans


def _tables_chapter(width: int) -> list[Row]:
    """Draw the damage table of a hit, that of each kind of grenade, and the forms of panic."""
    rows = []
    for grenade_kind, table in DAMAGE.items():
        if grenade_kind is None:
            name = _("A hit")
        else:
            name = capital(local_word(keywords.GRENADE_KIND, grenade_kind))
        rows += labelled(name, _damage_table_spans(table), _TABLE_NAME_WIDTH, width)
        rows.append(Row())
    panic = []
    for face, form in enumerate(PANIC_FORMS, 1):
        panic += [Span(str(face), "key"), Span(f" {label(form)}   ")]
    return rows + labelled(_("Panic, d3"), panic, _TABLE_NAME_WIDTH, width)


def _house_rules_chapter(rules: HouseRules, width: int) -> list[Row]:
    changed = house_rules(rules, changed_only=True)
    rows = []
    for rule in house_rules(rules):
        if rule in changed:
            rows += prose(f"* {rule}", width, "strong")
        else:
            rows += prose(f"  {rule}", width, "dim")
    return [*prose(_("* differs from the default"), width, "dim"), Row(), *rows]


class HelpScreen(ReaderDialog):
    """The chapters of help. While the GM searches, the results take the chapter's place."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("slash", "search"), Binding("escape", "back", priority=True)]

    def __init__(self, app_state: AppState, request: requests.ShowHelp) -> None:
        self._actions = request.actions
        chosen_keys = app_state.settings.keys
        first = _first_actions(request.actions, request.leading)
        self._has_more_keys = len(first) < len(request.actions)
        chapters: list[tuple[str, Draw]] = [(_("Keys"), partial(_first_chapter, first, request.actions, chosen_keys))]
        if self._has_more_keys:
            chapters.append((_("All keys"), partial(_keys_chapter, request.actions, chosen_keys)))
        chapters += [
            (_("Commands"), _commands_chapter),
            (_("Rules"), partial(_rule_rows, _RULES)),
            (_("Tables"), _tables_chapter),
        ]
        if request.rules is not None:
            chapters.append((_("House rules"), partial(_house_rules_chapter, request.rules)))
        searchable = [(name, partial(self._results_or_chapter, draw)) for name, draw in chapters]
        super().__init__(app_state, _("Help"), searchable)
        self._query = PlainInput(_("Type to search"), "query")
        self._query.display = False

    def _results_or_chapter(self, draw_chapter: Draw, width: int) -> Sequence[Row]:
        query = self._query.value.strip()
        if query:
            return _search_results(self._actions, self.app_state.settings.keys, query, width)
        return draw_chapter(width)

    def compose_body(self) -> ComposeResult:
        yield self._query
        yield from super().compose_body()

    def _set_searching(self, is_searching: bool) -> None:
        self._query.display = is_searching
        self.query_one("#tabs").display = not is_searching
        self._query.value = ""
        focused = self._query if is_searching else None
        self.set_focus(focused, scroll_visible=False)
        self.redraw()

    def action_search(self) -> None:
        self._set_searching(True)

    def action_back(self) -> None:
        """Leave the search, or else close."""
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
        if self._has_more_keys and self._chapter_index == 0:
            return [("right", _("all keys")), ("/", _("search")), ("escape", _("close"))]
        return [("/", _("search")), *super().hints()]
