"""find's tests of size and age. The real find only prints; the deletions are judged, never run."""

import os
import subprocess
import time

import pytest

TESTS = """
-mtime +7, -mtime -7, -mtime +30, ! -mtime +7, -mtime 3, -mmin +60, -mmin -60, -ctime +1, -cmin -60,
-size +1M, -size -10M, -size +1k, -size 0, -size 3000c, -size +3000c, -size -3, -size +100M -o -mtime +30,
-newer README.md, ! -newer README.md
"""


@pytest.fixture
def notes(dirty):
    """Ten and a half days old, and 3,000 bytes long."""
    path = dirty.write("drafts/notes.txt", "x" * 3000)
    os.utime(path, (time.time() - 10.5 * 86400,) * 2)
    return path


def test_it_asks_only_about_what_find_would_find(dirty, notes):
    for test in map(str.strip, TESTS.split(",")):
        argv = ["find", "drafts", "-type", "f", "(", *test.split(), ")"]
        found = subprocess.run(argv, cwd=dirty.project, capture_output=True, check=True).stdout
        verdict = dirty.verdict(f"find drafts -type f \\( {test} \\) -delete")
        assert verdict == ("ask" if found else "pass"), test


@pytest.mark.parametrize(
    "command",
    [
        "find drafts -type f -mtime +10 -delete",  # BSD's find rounds up.
        "find drafts -type f -size -3k -delete",  # It does not round sizes.
        "find drafts -type f -daystart -mtime +11 -delete",
        "find drafts -type f -mtime +30d -delete",
        "find drafts -type f -mtime +$(./days) -delete",
        "find drafts -type f -newer missing -delete",
        "touch drafts/notes.txt; find drafts -type f -mmin -5 -delete",
    ],
)
def test_in_doubt_the_file_counts_as_found(dirty, notes, command):
    assert dirty.verdict(command) == "ask"
