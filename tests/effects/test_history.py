"""The index finds what a walk back through the line would, however often the line forks."""

import random

import pytest

from handrail.effects.history import Index
from handrail.effects.on_files import Write, backwards
from handrail.effects.source import Source


def write(name, previous):
    effect = Write(source=Source("tee", "/project"), names=[name])
    effect.follow(previous)
    return effect


@pytest.mark.parametrize("seed", range(5))
def test_only_the_changes_on_one_way_through_the_line_are_found(seed):
    chance, index, effects = random.Random(seed), Index(lambda effect: effect.paths), [None]
    for _ in range(400):
        last = write(f"{chance.randrange(5)}.txt", chance.choice(effects[-4:]))
        effects.append(last)
        walked = [each for each in backwards(last) if each.names == ["0.txt"]]
        assert list(index.at_or_above("/project/0.txt", last)) == walked
        assert index.latest_at("/project/0.txt", last) is next(iter(walked), None)
        assert set(index.at_or_below("/project", last)) == set(backwards(last))


def test_a_line_that_forks_at_every_step_leaves_few_strands_to_search():
    last = None
    for _ in range(2000):
        write("dead-end.txt", last)
        last = write("notes.txt", last)
    strands = 0
    while last:
        strands, last = strands + 1, last.strand.before
    assert strands < 12
