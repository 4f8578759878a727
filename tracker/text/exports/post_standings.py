"""Write the standings of a post: everyone's, or only those that have changed."""

from collections.abc import Iterable

from tracker.fight.spelling import name_parts
from tracker.messages import noun
from tracker.text.describe.combatants import field_text
from tracker.text.describe.standings import Standing, standing_line, status_text
from tracker.text.language.i18n import _
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph, Span, capital


def _scene_lines(view: PlayersView) -> list[Paragraph]:
    """List the fields, what is in the air, and the goals."""
    lines = [Paragraph.of(capital(field_text(kind, field)), "warn") for kind, field in view.state.fields.items()]
    for title, texts in ((_("In the air"), view.air()), (_("Goal"), view.goals())):
        lines += [Paragraph([Span(title, "strong"), Span(f": {text}")]) for text in texts]
    return lines


def all_standings(view: PlayersView) -> list[Paragraph]:
    return [*(standing_line(standing, view.state.ended) for standing in view.standings()), *_scene_lines(view)]


def _short_line(standing: Standing) -> Paragraph:
    """Leave out the actions. They change with every turn, and the call to a turn gives them."""
    if standing.status != "ready" and not standing.is_own:
        standing = standing._replace(wounds=None, effects=[])
    return standing_line(standing, is_over=True)


def _joined_names(names: Iterable[str]) -> str:
    """Join names, with the stem of copies said once: “Anna, Guard 1, 2, 4”."""
    copies_by_stem: dict[str, list[str]] = {}
    for name in names:
        copies_by_stem.setdefault(name_parts(name)[0], []).append(name)
    parts = []
    for stem, copies in copies_by_stem.items():
        first, *others = sorted(copies, key=lambda name: (len(name), name))
        parts += [first, *(name.removeprefix(f"{stem} ") for name in others)]
    return ", ".join(parts)


def _in_plural(standing: Standing) -> Standing:
    return standing._replace(status_text=status_text(standing.status, noun(standing.name, gender="plural")))


def changed_standings(view: PlayersView, since: int) -> list[Paragraph]:
    """List what differs from how it stood after the first `since` commands. Those who stand alike share a line."""
    old_standings = {}
    old_scene = []
    earlier = view.as_of(since)
    if since:
        old_standings = {standing.id: standing for standing in earlier.standings()}
        old_scene = _scene_lines(earlier)
    alike: dict[tuple[Span, ...], list[Standing]] = {}
    for standing in view.standings():
        old = old_standings.get(standing.id)
        name = standing.name
        if old is not None:
            if _short_line(old) == _short_line(standing):
                continue
            standing = standing._replace(stock=[thing for thing in standing.stock if thing not in old.stock])
            if old.name != name and earlier.state[old.id].phase != view.state[old.id].phase:
                name = _("{name}, formerly {old}").format(name=name, old=old.name)
        _name, *rest = _short_line(_in_plural(standing)).spans
        alike.setdefault(tuple(rest), []).append(standing._replace(name=name))
    lines = []
    for first, *others in alike.values():
        if others:
            names = _joined_names(standing.name for standing in (first, *others))
            first = _in_plural(first)._replace(name=names)
        lines.append(_short_line(first))
    return lines + [line for line in _scene_lines(view) if line not in old_scene]
