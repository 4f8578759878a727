"""Tell how a fragment goes on from the clause before it: it says the same again, adds a detail, or repeats the deed."""

from collections.abc import Sequence

from tracker.text.reader.clauses import Clause
from tracker.text.reader.evidence import AIMED, AIMED_OR_GIVEN, is_unknown
from tracker.text.reader.fragments import Fragment
from tracker.text.reader.ranking import RankedOption, Rankings, close_to


def restates(
    rankings: Rankings,
    last: Clause,
    fragment: Fragment,
    option: RankedOption,
    options: Sequence[RankedOption],
    is_story: bool,
) -> bool:
    """Tell whether a fragment only says more of the last deed, as «один выстрел» does after «целюсь в пса».

    `option` is the deed that the fragment would be by itself, out of its `options`.
    """
    if last.actor != fragment.actor:
        return False
    if option.deed == last.option.deed == "move":
        # A route that is told leg by leg is gone leg by leg.
        is_next_leg = option.is_named and last.option.is_named and option.picks != last.option.picks
        is_own_move = option.verb_points >= 2 or fragment.is_next
        return "returns" not in fragment.cues and not (is_next_leg and is_own_move and not is_story)
    if fragment.is_next:
        return False
    if last.option.deed == "ready":
        return _says_what_is_readied(last, fragment, option)
    if "again" in fragment.cues or ("label" in fragment.cues and last.dice):
        return False
    if option.deed == last.option.deed == "act":
        return True
    if option.deed not in AIMED_OR_GIVEN or last.option.deed not in AIMED_OR_GIVEN:
        return False
    if last.dice and fragment.dice:
        return False

    was_vague = not last.option.thing_points and last.option.verb_points < 2.7
    both_name_targets = option.is_named and last.option.is_named
    fills_in_means = was_vague and last.option.deed in AIMED and not both_name_targets
    _said, earlier = rankings.rank(last.actor, last.words)
    means_before = {other.key for other in close_to(earlier[0], earlier)} if earlier else set()
    may_share_means = any(other.key in means_before for other in close_to(option, options))
    if not may_share_means and not fills_in_means:
        return False
    if both_name_targets:
        return option.picks.targets == last.option.picks.targets and (was_vague or is_story)
    verbs_before = {word.text for word in last.words if word.cues & {"shoot", "strike", "attack"}}
    return is_story or verbs_before.isdisjoint(word.text for word in fragment.words)


def _says_what_is_readied(ready: Clause, fragment: Fragment, option: RankedOption) -> bool:
    if ready.sentence == fragment.sentence:
        # «Держу мост на мушке: побегут — открою огонь».
        return option.deed in (*AIMED, "move") and any(word.is_future for word in fragment.words)
    # “Overwatch. Anything moves, I shoot it”.
    return option.deed in AIMED and not option.is_named and bool(fragment.cues & {"it", "him", "her"})


class Sequel:
    """A fragment with no verb, read against the last deed that has a target."""

    def __init__(self, rankings: Rankings, last: Clause, fragment: Fragment, is_story: bool) -> None:
        self._last = last
        self._fragment = fragment
        self._is_story = is_story
        borrowed = []
        if last.option.deed == "give":
            # Nothing is given without a verb and a thing, so «другую — Ясе» borrows them.
            borrowed = [word for word in last.words if word.things or "give" in word.cues]
        self._said, options = rankings.rank(last.actor, [*borrowed, *fragment.words])
        self._said_before, _options = rankings.rank(last.actor, last.words)
        # The last deed, aimed at one whom this fragment names.
        self._named = next((option for option in options if option.key == last.option.key and option.is_named), None)
        self._is_near = fragment.sentence - last.sentence <= (0 if is_story else 1)
        self._unknown_words = sum(map(is_unknown, fragment.words))
        cues = self._said.cues
        self._says_again = "again" in cues and "die" not in cues and self._unknown_words <= 1
        self._both_name_targets = self._named is not None and last.option.is_named

    def _names_same_target(self) -> bool:
        points = self._said_before.people
        best = max(points.values(), default=0)
        targets = self._named.picks.targets if self._named else ()
        return any(points.get(who, 0) >= best - 0.5 for who in targets)

    def only_orders_targets(self) -> bool:
        """Tell whether it is like the end of «в каждого: в первого 4, во второго 13», which adds no deed."""
        if self._says_again or not self._both_name_targets:
            return False
        return self._is_near and "both" in self._said_before.cues and self._names_same_target()

    def _repeats(self) -> bool:
        if self._says_again:
            return True
        # One who is named outright may be described too: “and one for that lanky sniper”.
        is_outright = any(word.people for word in self._fragment.words) and not self._is_story
        is_listed = self._fragment.words[0].is_link or self._fragment.words[0].copy_number or self._said.has_aim
        if not self._both_name_targets or self._unknown_words > bool(is_outright and is_listed) or not self._is_near:
            return False
        return self._fragment.is_next or not self._names_same_target()

    def as_repeat(self) -> Clause | None:
        """Return a clause that does the last deed again, if the fragment is like “and one for the sniper”."""
        if not self._repeats():
            return None
        last = self._last
        option = (self._named or last.option)._replace(
            verb_points=last.option.verb_points, thing_points=last.option.thing_points
        )
        return Clause(last.actor, list(self._fragment.words), self._fragment.sentence, option, repeats=True)

    def is_detail(self) -> bool:
        """Tell whether it gives the last deed's target, means, count or spot."""
        said = self._said
        option = self._last.option
        if not self._is_near or self._fragment.is_next:
            return False
        if self._both_name_targets and not self._names_same_target():
            return False
        if said.things and option.thing_points and option.offer.means not in said.things:
            return False
        if self._named:
            return True
        if "and" in self._fragment.words[0].cues:
            return False
        spots = (said.spot_on(option.offer.state[who]) for who in option.picks.targets)
        return bool(said.count or said.things or any(spots))
