"""The lists in words.txt, by name. It is read on every call, so its format needs no parser."""

import os

with open(os.path.join(os.path.dirname(__file__), "words.txt"), encoding="utf-8") as _file:
    _lists = "".join(line for line in _file if not line.startswith("#")).strip().split("\n\n")
WORDS = {name.strip("[]"): words for name, *words in map(str.split, _lists)}
