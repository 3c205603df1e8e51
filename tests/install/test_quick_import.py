import subprocess
import sys

import pytest

from support.environment import REPOSITORY

MODULES = {
    "__init__.py": "",
    "part/__init__.py": "from handrail.part.first import WORD",
    "part/first.py": "import json\nfrom handrail.part import second\nWORD = json.dumps(second.WORD)",
    "part/second.py": "from handrail.part import first\nWORD = 'old'",
    "failing.py": "import os\nif os.environ.pop('FAIL', ''): raise KeyboardInterrupt\nWORD = 'whole'",
}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "handrail/part").mkdir(parents=True)
    for name, source in MODULES.items():
        (tmp_path / "handrail" / name).write_text(source)

    def run(program):
        start = (
            f"from quick_import import Importer; load = Importer({str(tmp_path)!r}, {str(tmp_path)!r}).load"
        )
        argv = [sys.executable, "-S", "-B", "-c", f"{start}\n{program}"]
        return subprocess.check_output(argv, cwd=REPOSITORY / "scripts", env={"FAIL": "1"}, text=True).strip()

    return run


def test_a_circle_loads_and_an_edit_is_seen(run, tmp_path):
    program = "print(load('handrail.part.first').WORD)"
    assert run(program) == '"old"'
    (tmp_path / "handrail/part/second.py").write_text("WORD = 'new'")
    assert run(program) == '"new"'


def test_a_module_that_was_interrupted_is_loaded_anew(run):
    program = "try: load('handrail.failing')\nexcept KeyboardInterrupt: print(load('handrail.failing').WORD)"
    assert run(program) == "whole"
