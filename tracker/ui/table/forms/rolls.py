"""The forms for the rolls that the GM calls for, and for what happens to the whole battlefield."""

from collections.abc import Callable

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import REFLEXES, STATS, FieldKind, Reflex
from tracker.fight.sheet import Source
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State
from tracker.rules import queries
from tracker.text.describe.combatants import source_text
from tracker.text.grammar import VERBS
from tracker.text.grammar.reading.line import Line
from tracker.text.language.i18n import _
from tracker.text.language.labels import label
from tracker.ui.fields import FlagField, NumberField, Option, PickField, ShowCondition, TextField, always
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.base import CommandForm, ModifierField
from tracker.ui.table.forms.guesses import fear_due
from tracker.ui.table.forms.people import PeopleField, groups_of

_MOST_PARTIES = 6
_USUAL_EM_STRENGTH = 4
_USUAL_WAIT_SECONDS = 180


def _likeliest_opponent(state: State, who: int) -> c.Who:
    enemy = queries.likeliest_enemy(state, state[who])
    return () if enemy is None else (enemy.id,)


def _require_each_once(*parties: c.Who) -> None:
    everyone = [who for party in parties for who in party]
    if len(set(everyone)) < len(everyone):
        raise Malformed(_("Nobody can be on both sides. Name each once."))


def hurt(context: FormContext, old: c.Hurt | None = None) -> CommandForm:
    """Make the form for damage that has no attacker, such as a fall."""
    start = old or c.Hurt((context.someone.id,), 3)
    who = PeopleField(context.state, _("who"), start.who, many=True, selectors=start.groups.get("who"))
    lethality = NumberField(_("lethality"), start.lethality, key="l")
    mod = ModifierField(start.mod)

    def build() -> c.Hurt:
        return c.Hurt(who.ids, lethality.value or 0, mod=mod.value, groups=groups_of(who=who))

    return CommandForm(context, "hurt", [who, lethality, mod], build)


class AptitudeFields:
    """The stat and the skill that one side of a check rolls."""

    def __init__(
        self,
        find_roller: Callable[[], Combatant | None],
        start: c.StatAndSkill,
        stat_key: str,
        skill_key: str,
        is_shown: ShowCondition = always,
    ) -> None:
        def skills() -> list[Option[str | None]]:
            roller = find_roller()
            names = list(roller.sheet.skills) if roller else []
            if start.skill and start.skill not in names:
                names.append(start.skill)
            return [Option(None, "—"), *(Option(name, label(name)) for name in names)]

        self.stat = PickField(_("stat"), {stat: label(stat) for stat in STATS}, start.stat, stat_key, is_shown)
        self.skill = PickField[str | None](
            _("skill"), skills, start.skill, skill_key, lambda: is_shown() and len(skills()) > 1
        )

    @property
    def value(self) -> c.StatAndSkill:
        return c.StatAndSkill(self.stat.value, self.skill.value)


def check(context: FormContext, old: c.Check | None = None) -> CommandForm:
    """Make the form for a roll against a number, or against an opponent's roll."""
    state = context.state
    start = old or c.Check((context.someone.id,), c.StatAndSkill(STATS[0]), 11)
    who = PeopleField(state, _("who"), start.who, many=True, selectors=start.groups.get("who"))
    own = AptitudeFields(lambda: who.first, start.ability, stat_key="t", skill_key="k")
    opposed = FlagField(_("opposed"), start.opponent is not None, key="o")
    needs = NumberField(_("needs"), start.needs, key="n", is_shown=lambda: not opposed.value)
    mod = ModifierField(start.mod)
    against: c.Who
    if start.opponent:
        opponent_id, aptitude = start.opponent
        against = (opponent_id,)
    else:
        against = _likeliest_opponent(state, start.who[0])
        aptitude = c.StatAndSkill(STATS[0])
    opponent = PeopleField(state, _("against"), against, key="v", is_shown=lambda: opposed.value)
    theirs = AptitudeFields(lambda: opponent.first, aptitude, stat_key="y", skill_key="l", is_shown=opponent.is_shown)

    def build() -> c.Check:
        groups = groups_of(who=who)
        if not opposed.value:
            return c.Check(who.ids, own.value, needs.value, mod=mod.value, groups=groups)
        _require_each_once(who.ids, opponent.ids)
        return c.Check(who.ids, own.value, None, (opponent.ids[0], theirs.value), mod=mod.value, groups=groups)

    fields = [who, own.stat, own.skill, needs, mod, opposed, opponent, theirs.stat, theirs.skill]
    return CommandForm(context, "check", fields, build)


def _likeliest_fear(context: FormContext) -> c.Fear:
    """Take the fear roll that is due, unless the GM has selected someone."""
    if context.selected == context.state.active:
        due = fear_due(context.state, context.steps, context.played)
        if due:
            return due
    return c.Fear((context.someone.id,), ())


def _fear_source(state: State, text: str) -> Source | None:
    """Read what is feared: a combatant if one has this name, or else the words themselves."""
    for combatant in state.everyone():
        if plain(combatant.name) == plain(text):
            return Source(combatant.id)
    return Source(text=text) if text else None


def fear(context: FormContext, old: c.Fear | None = None) -> CommandForm:
    state = context.state
    start = old or _likeliest_fear(context)
    who = PeopleField(state, _("who"), start.who, many=True, selectors=start.groups.get("who"))
    mod = ModifierField(start.mod)
    sources = [combatant for combatant in state.lineup() if combatant.in_play]
    sources.sort(key=lambda source: (state.belongs_to_player(source), source.id != state.active))
    names = [source.name for source in sources]
    feared = TextField(_("of"), source_text(state, start.source) or "", key="o", suggestions=names)

    def build() -> c.Fear:
        # One who is named singly must roll even if blind, unlike a member of a group.
        named = who.ids
        if who.selectors:
            named = tuple(selector for selector in who.selectors if isinstance(selector, int))
        return c.Fear(who.ids, named, _fear_source(state, feared.value), mod=mod.value, groups=groups_of(who=who))

    return CommandForm(context, "fear", [who, feared, mod], build)


def reflex_form(verb: str, kind: type[c.Hold | c.Release]) -> Callable[..., CommandForm]:
    """Return the function that makes the form for holding back a reflex, or for releasing it."""

    def likeliest(context: FormContext) -> c.Hold | c.Release:
        if kind is c.Hold:
            return c.Hold((context.someone.id,), REFLEXES[:1])
        holder = context.first_matching(lambda combatant: combatant.holds, _("Nobody is holding anything back."))
        return c.Release((holder.id,), REFLEXES)

    def form(context: FormContext, old: c.Hold | c.Release | None = None) -> CommandForm:
        start = old or likeliest(context)
        who = PeopleField(context.state, _("who"), start.who, many=True, selectors=start.groups.get("who"))
        labels: dict[tuple[Reflex, ...], str] = {(reflex,): label(reflex) for reflex in REFLEXES}
        labels[REFLEXES] = _("all")
        what = PickField(_("what"), labels, start.reflexes, key="h")
        return CommandForm(context, verb, [who, what], lambda: kind(who.ids, what.value, groups=groups_of(who=who)))

    return form


def contest(context: FormContext, old: c.Contest | None = None) -> CommandForm:
    state = context.state
    start = old
    if start is None:
        first = context.someone.id
        start = c.Contest(((first,), _likeliest_opponent(state, first)))
    counts = {number: str(number) for number in range(2, _MOST_PARTIES + 1)}
    count = PickField(_("parties"), counts, len(start.parties), key="p")
    mod = ModifierField(start.mod)

    def party_field(index: int) -> PeopleField:
        title = _("against") if index else _("who")
        chosen = start.parties[index] if index < len(start.parties) else ()
        key = "v" if index == 1 else ""
        selectors = start.groups.get(f"parties.{index}")
        return PeopleField(
            state, title, chosen, many=True, key=key, is_shown=lambda: index < count.value, selectors=selectors
        )

    parties = [party_field(index) for index in range(_MOST_PARTIES)]

    def build() -> c.Contest:
        taking_part = {f"parties.{index}": party for index, party in enumerate(parties[: count.value])}
        ids = tuple(party.ids for party in taking_part.values())
        _require_each_once(*ids)
        return c.Contest(ids, mod=mod.value, groups=groups_of(**taking_part))

    return CommandForm(context, "contest", [*parties, count, mod], build)


def suppression_field(context: FormContext, old: c.SetField | None = None) -> CommandForm:
    """Make the form for an antimagic or electromagnetic field. It offers to switch off a field that is on."""
    strengths: dict[FieldKind, int] = {"antimagic": 1, "em": _USUAL_EM_STRENGTH}
    for raised in context.state.fields:
        strengths[raised] = 0
    if old is not None:
        strengths[old.kind] = old.strength
    labels = {word: label(word) for word in strengths}
    kind = PickField(_("field"), labels, old.kind if old else None, key="f")
    is_on = FlagField(
        _("switched on"), bool(strengths["antimagic"]), key="o", is_shown=lambda: kind.value == "antimagic"
    )
    strength = NumberField(_("strength"), strengths["em"], schema.COUNT, key="s", is_shown=lambda: kind.value == "em")
    rounds = NumberField(_("rounds"), old.rounds if old else None, schema.POSITIVE, key="r")

    def build() -> c.SetField:
        if kind.value == "em":
            return c.SetField("em", strength.value or 0, rounds.value)
        return c.SetField("antimagic", int(is_on.value), rounds.value)

    return CommandForm(context, "field", [kind, is_on, strength, rounds], build)


def roll(context: FormContext, old: c.FreeRoll | None = None) -> CommandForm:
    """Make the form for rolling any dice, outside the rules."""
    formula = old.formula if old else "d20"
    dice = TextField(_("dice"), formula, suggestions=("d20", "d6", "2d6", "d100", "d3"))
    return CommandForm(context, "roll", [dice], lambda: VERBS["roll"].parse(Line(dice.require(), context.state)))


def wait(context: FormContext, old: c.Wait | None = None) -> CommandForm:
    # Each unit by its length in seconds.
    units = {60: _("minutes"), 4: _("rounds"), 3600: _("hours"), 1: _("seconds")}
    seconds = old.seconds if old else _USUAL_WAIT_SECONDS
    largest = max(unit for unit in units if seconds % unit == 0)
    count = NumberField(_("how long"), seconds // largest, schema.POSITIVE, key="n")
    unit = PickField(_("in"), units, largest, key="u")
    return CommandForm(context, "wait", [count, unit], lambda: c.Wait((count.value or 1) * unit.value))
