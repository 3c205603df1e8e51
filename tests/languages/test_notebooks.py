"""A notebook is judged by what its cells would run. None is run."""

import json

import pytest


def write_notebook(judge, name, *cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    judge.write(name, json.dumps({"cells": [{"cell_type": "markdown", "source": "!rm -r src"}, *code]}))


@pytest.mark.parametrize(
    ("cells", "verdict"),
    [
        (["import os\nif os.sep:\n    !rm -r src"], "ask"),
        (["%%bash\nset -e\ngit reset --hard"], "ask"),
        (["%%script sh\nrm notes.txt"], "ask"),
        (["folder = 'src'", "!rm -r {folder}"], "ask"),
        (["folder = 'build'", "output = !rm -r $folder"], "pass"),
        (["%cd src", "%rm app.py"], "ask"),
        (["%%time\nimport shutil\nshutil.rmtree('src')"], "ask"),
        (["%matplotlib inline\nimport os\nos.remove?\nos.remove('build/app.js')"], "pass"),
        (["import os\nhint = '''\n!rm -r src\n'''\nos.remove('build/app.js')"], "pass"),
        (["%%html\n!rm -r src"], "pass"),
    ],
)
def test_cells(dirty, cells, verdict):
    write_notebook(dirty, "a.ipynb", *cells)
    assert dirty.verdict("jupyter execute a.ipynb") == verdict


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("jupyter nbconvert src/a.ipynb --to notebook --execute", "ask"),
        ("python -m nbconvert --execute src/a.ipynb", "ask"),
        ("pytest --nbmake src/a.ipynb", "ask"),
        ("cd src && papermill a.ipynb out.ipynb", "ask"),
        ("papermill src/a.ipynb out.ipynb", "pass"),
        ("jupyter nbconvert --to html src/a.ipynb", "pass"),
        ("ipython -c '!rm notes.txt'", "ask"),
    ],
)
def test_commands_that_run_cells(dirty, command, verdict):
    write_notebook(dirty, "src/a.ipynb", "!rm app.py")
    assert dirty.verdict(command) == verdict


def test_a_cell_that_a_tool_runs(dirty):
    assert dirty.tool("mcp__ide__executeCode", code="!rm -r src").verdict == "ask"
    assert dirty.tool("mcp__ide__executeCode", code="!ls src").verdict == "pass"


def test_a_damaged_notebook_is_named(dirty):
    dirty.write("a.ipynb", '{"cells": [1]}')
    assert "notebook's cells could not be read" in dirty.message("jupyter execute a.ipynb")
