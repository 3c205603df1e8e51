"""Counters are followed as bash counts. These scripts only print, so bash is asked too."""

import subprocess

import pytest

from handrail.effects.effect import Run
from handrail.effects.markers import UNKNOWN
from handrail.policy import load
from handrail.shell.reader import Reader


def echoed(script, project):
    policy = load(str(project))
    trace = Reader(str(project), {}, policy.declarations, policy.names, None).shell(script)
    return [" ".join(run.source.argv[1:]) for run in trace.all(Run) if run.source.program == "echo"]


@pytest.mark.parametrize(
    "script",
    [
        "i=0; while [ $i -lt 30 ]; do echo $i; i=$((i+1)); done",
        "i=9; until (( i <= 0 )); do echo $i; let i-=2; done",
        "i=2; while [[ $i -ge -1 ]]; do echo $i; ((i--)); done",
        "for ((i = 1, j = 9; i < j; i *= 2, --j)); do ((i == 2)) && continue; echo $i $j; done",
        "n=3; for ((i = 0; i < $n; i++)); do for ((j = i; j; j--)); do echo $i$j; done; done",
        'a=(x y z); for ((i = 1; i < ${#a[@]}; i++)); do echo "${a[i]}" "${a[$i - 1]}"; done',
        'a=(x y); a[1]=q; a[2]=r; for i in "${!a[@]}"; do echo $i "${a[$i]}"; done',
        "echo $((2 + 3 * (4 - 1) % 5)) $((7 / 2)) $((-3 + !0)) $((1 < 2 && 2 != 2)) $[1+1]",
    ],
)
def test_a_known_course_is_followed_exactly(script, project):
    printed = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True).stdout
    assert echoed(script, project) == printed.splitlines()


@pytest.mark.parametrize(
    "script",
    [
        "echo $((RANDOM % 2))",
        "echo $(($RANDOM % 2))",
        "echo $((elsewhere + 1))",
        "echo $((1 / 0))",
        "echo $((010))",
        "i=1; ((i <<= 2)); echo $i",
        "i=1; ((0 && i++)); echo $i",
        "i=0; while tool; do echo $i; ((i++)); done",
        "i=0; for name in $(tool); do echo $i; ((i++)); done",
        "for ((i = 0; i < 100000; i++)); do echo $i; done",
    ],
)
def test_what_cannot_be_worked_out_is_unknown(script, project):
    assert echoed(script, project)[-1] == UNKNOWN


def test_loops_in_loops_stay_below_the_limit_of_calls(dirty):
    loop = "for ((NAME = 0; NAME < 150; NAME++)); do"
    heads = " ".join(loop.replace("NAME", name) for name in "ijk")
    assert dirty.verdict(f"{heads} echo $i $j $k; done; done; done") == "pass"


def test_a_loss_in_the_last_round_of_loops_in_loops(dirty):
    loops = (
        "for a in {1..20}; do " * 5 + "for name in {1..30} notes; do rm -f $name.txt; done; " + "done; " * 5
    )
    assert dirty.rules(loops) == {"filesystem/unsaved-work"}
    late = "for a in {1..150}; do for b in {1..150}; do [ $a$b = 150150 ] && rm notes.txt; done; done"
    assert dirty.rules(late) == {"filesystem/unsaved-work"}
