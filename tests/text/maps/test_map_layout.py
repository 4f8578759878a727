"""Linked zones touch, and few links cross."""

from random import Random

import pytest

from tracker.text.maps.layout import columns_for, lay_out


def chain(count, start=0):
    return tuple((zone, zone + 1) for zone in range(start, start + count - 1))


def ring(count, start=0):
    return (*chain(count, start), (start, start + count - 1))


def star(count):
    return tuple((0, zone) for zone in range(1, count))


def crossings(layout):
    middles = [tuple(map(sum, zip(layout.cells[a], layout.cells[b], strict=True))) for a, b in layout.lines]
    return len(middles) - len(set(middles))


SHAPES = {
    **{f"a chain of {count}": (count, chain(count)) for count in (1, 2, 5, 12, 30)},
    **{f"a ring of {count}": (count, ring(count)) for count in (3, 4, 5, 8, 12, 20, 30)},
    **{f"a star of {count}": (count, star(count)) for count in (4, 6, 9)},
    "islands": (10, (*ring(4), *chain(3, 4), *chain(2, 8))),
    "no links": (7, ()),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_usual_shape_has_a_line_for_every_link_and_no_crossing(shape):
    count, links = SHAPES[shape]
    layout = lay_out(count, links, columns_for(count, 6))
    assert (layout.far_links, crossings(layout)) == ((), 0)


def test_a_chain_reads_from_left_to_right():
    assert lay_out(3, chain(3), 3).cells == ((0, 0), (1, 0), (2, 0))


@pytest.mark.parametrize("seed", range(12))
def test_any_map_gives_each_zone_a_cell_and_loses_no_link(seed):
    random = Random(seed)
    count = random.randint(2, 30)
    links = tuple(sorted({tuple(sorted(random.sample(range(count), 2))) for _link in range(random.randint(0, 45))}))
    columns = random.randint(1, 6)
    layout = lay_out(count, links, columns)
    assert len(set(layout.cells)) == count
    assert layout.columns <= columns
    assert sorted(layout.lines + layout.far_links) == list(links)
    assert lay_out.__wrapped__(count, links, columns) == layout
