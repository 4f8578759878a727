"""Help: this screen's keys, the commands, the rules in brief, the tables and the fight's house rules."""

from functools import partial
from itertools import chain, zip_longest

from tracker.fight import keywords
from tracker.fight.definitions import HouseRules
from tracker.rules.tables import DAMAGE, FLASH_EFFECTS, PANIC_FORMS
from tracker.text.definitions import house_rules
from tracker.text.grammar import VERBS
from tracker.text.i18n import N_, _
from tracker.text.labels import label
from tracker.text.spans import Span, capital, column
from tracker.text.translation import local_word
from tracker.ui.actions import Actions, keys_of
from tracker.ui.app_state import AppState
from tracker.ui.keys import key_label
from tracker.ui.router.rows import Row, labelled, prose, wrap
from tracker.ui.screens.dialogs import Reader
from tracker.ui.widgets.drawn import Draw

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
    "WHO is names with commas between, side:NAME, zone:NAME or all. DEFENCE is dodge, block, counter or undefended. "
    "A command may end in by NAME, mod ±N, force, and last dice 14 ? =17."
)


def _keys(actions: Actions, chosen: dict[str, str], width: int) -> list[Row]:
    columns = max(1, width // 37)
    size = width // columns
    keys = [" ".join(map(key_label, keys_of(action, actions, chosen)[:1])) for action in actions]
    key_width = max(map(len, keys), default=0) + 1
    blocks = [
        [
            [Span(column("" if line else key, key_width), "key"), Span(column(text, size - key_width))]
            for line, row in enumerate(prose(_(action.title), size - key_width - 1))
            for text in ["".join(span.text for span in row.spans)]
        ]
        for key, action in zip(keys, actions, strict=True)
    ]
    height = -(-sum(map(len, blocks)) // columns)
    stacks: list[list[list[Span]]] = [[]]
    for block in blocks:
        if len(stacks[-1]) >= height:
            stacks.append([])
        stacks[-1] += block
    rows = [Row([*chain(*cells)]) for cells in zip_longest(*stacks, fillvalue=[Span(" " * size)])]
    has_forms = any(action.id == "attack" for action in actions)
    return (
        [*rows, Row(), *prose(_(_FORM_KEYS).format(zone=key_label("z"), side=key_label("s")), width, "dim")]
        if has_forms
        else rows
    )


def _commands(width: int) -> list[Row]:
    rows = [*prose(_(_CLAUSES), width, "dim"), Row()]
    for verb in VERBS.values():
        rows += wrap([Span(_(verb.usage), "strong"), Span(f"  {_(verb.summary)}", "dim")], width, hang=4)
    return rows


def _rules(width: int) -> list[Row]:
    return [row for name, text in _RULES for row in labelled(_(name), [Span(_(text))], 12, width)]


def _outcome(outcome: str) -> str:
    if outcome in FLASH_EFFECTS:
        return f"{label(outcome)} −{-FLASH_EFFECTS[outcome].mod} ({FLASH_EFFECTS[outcome].turns})"
    return _("blind or deaf for life") if outcome == "sense-lost" else label(outcome)


def _tables(width: int) -> list[Row]:
    rows = []
    for grenade, table in DAMAGE.items():
        name = _("A hit") if grenade is None else capital(local_word(keywords.GRENADE_KIND, grenade))
        spans, low = [], 1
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


def help_screen(app_state: AppState, actions: Actions, rules: HouseRules | None) -> Reader:
    chapters: list[tuple[str, Draw]] = [
        (_("Keys"), partial(_keys, actions, app_state.settings.keys)),
        (_("Commands"), _commands),
        (_("Rules"), _rules),
        (_("Tables"), _tables),
    ]
    if rules is not None:
        chapters.append((_("House rules"), partial(_house_rules, rules)))
    return Reader(app_state, _("Help"), chapters)
