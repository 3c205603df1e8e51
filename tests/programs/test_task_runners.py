import json
import os
import subprocess

import pytest

from handrail.base.errors import UnreadableError
from handrail.effects.markers import show
from handrail.languages import justfile, makefile
from handrail.programs.tasks import package_json

# `make -n` prints these recipes. None has $(shell), $(MAKE) or +, which it would run.
COMPARED_WITH_MAKE = [
    ".PHONY: all\nall: b a | c\n\t@echo $@ $< $^\na b c:\n\t-echo $@ $$HOME\n",
    "A = $(B)\nB := 1\nB += 2\nB ?= 3\nX = no\nall: ; echo $(A) ${X}\n",
    "override X += more\nall:\n\techo $(X) \\\n\t  next\n",
    "define two\n@echo $(1)\necho $(2)\nendef\nall:\n\t$(call two,a,b)\n",
    "S = a.c d/b.c\nall:\n\techo $(S:.c=.o) $(addprefix o/,$(notdir $(S))) $(filter d/%,$(S)) $(dir $(S))\n",
    "ifeq ($(X),no)\nV = 1\nelse ifneq '$(X)' 'given'\nV = 2\nelse\nV = 3\nendif\nall:\n\techo $(V)\n",
    "all:\nifdef X\n\techo yes\nelse\n\techo no\nendif\n# note\n\n\techo after\n",
    "all: out/a.x\nout/%.x:\n\techo $* $(@D) $(@F)\n",
    "all: a.o\na.o: %.o: %.c\n\techo $<\na.c:\n\techo source\n",
    ".DEFAULT_GOAL := b\na:\n\techo a\nb: V = own\nb: c\nc::\n\techo $(V)\nc::\n\techo again\n",
    "define T\n$(1):\n\techo $$@\nendef\nall: p q\n$(foreach n,p q,$(eval $(call T,$(n))))\n",
    "export D = a \\\n   b# note\nall:\n\t$(RM) $(if $(D),$(subst a,z,$(D)),none)\n",
]


def make(text, *goals, files=None):
    return makefile.recipes(text, goals, {"X": "given"}, (files or {}).get)


@pytest.mark.parametrize("text", COMPARED_WITH_MAKE)
def test_agrees_with_make(text, tmp_path):
    (tmp_path / "Makefile").write_text(text)
    printed = subprocess.check_output(
        ["make", "-n", "X=given"], cwd=tmp_path, env={"PATH": os.environ["PATH"]}, text=True
    )
    assert "\n".join(make(text)).replace("\ntrue", "") + "\n" == printed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffa:\r\n\trm -r $(OUT)/ $(CURDIR)/b\r\n", ["rm -r ${OUT}/ ${PWD}/b"]),
        ("a:\n\t+$(MAKE) -C $(shell pwd) $(origin X)", ["make -C $( pwd) …"]),
        ("V := $(shell date)\na:", ["date"]),
        ("S = $(shell ls)\na:\n\trm $(S:.c=.o) $(U:.c=.o)", ["rm … …"]),
        ("a:\n\trm $(patsubst %.c,%.o,$(wildcard src/*.c))", ["rm src/*.o"]),
        ("a:\n\trm $(filter-out keep,$(wildcard *))", ["rm …"]),
        ("a:\nifeq ($(OS),x)\n\tone\nelse\n\ttwo\nendif", ["one", "two"]),
        (".ONESHELL:\na:\n\t@cd b\n\trm c", ["cd b\nrm c"]),
        ("a: b\n\tone\nb: a\n\ttwo", ["two", "one"]),
        ("a: b.js\n\tone\n%.js: %.src.js\n\ttwo", ["one"]),
    ],
)
def test_make_lines(text, expected):
    assert list(map(show, make(text))) == expected


def test_make_includes_each_file_once():
    files = {"a.mk": "include a.mk\nclean:\n\trm x"}
    assert make("-include a.mk missing.mk\nall:\n\tbuild", "clean", files=files) == ["rm x"]


@pytest.mark.parametrize(
    "text",
    [
        "A = $(A)\na:\n\t$(A)",
        "A = $(eval $(call B))\nB = $$(A)\n$(A)",
        "A := xx\n" + "A := $(A)$(A)\n" * 40,
        "A := xx\n" + "A := $(subst x,$(A),$(A))\n" * 10,
        "a:\n\t$(A",
    ],
)
def test_make_refuses_runaway_expansion(text):
    with pytest.raises(UnreadableError, match="Makefile"):
        make(text)


JUSTFILE = """\
set dotenv-load := true
out := "build" / "web"
alias c := clean

# The default.
all: (clean "x") && done
    @echo all

[private]
clean dir=out *flags:
    -rm -r {{dir}} {{ flags }}

done:
    #!/usr/bin/env python3
    import os
    os.remove("{{ out }}")
"""


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], ["rm -r x\ntrue", "echo all", 'import os\nos.remove("build/web")']),
        (["c"], ["rm -r build/web\ntrue"]),
        (["out=o", "done", "clean", "a", "-f", "-v"], ['import os\nos.remove("o")', "rm -r a -f -v\ntrue"]),
        (["missing"], []),
    ],
)
def test_just_lines(arguments, expected):
    assert [recipe.code.strip() for recipe in justfile.recipes(JUSTFILE, arguments, "/p")] == expected


def test_a_recipe_has_its_language_and_folder():
    text = 'set working-directory := "web"\na:\n  #!/usr/bin/env node\n  use("{{justfile_directory()}}")\n'
    assert justfile.recipes(text, [], "/p") == [("javascript", 'use("/p")', "/p/web")]


def test_just_refuses_runaway_expansion():
    text = 'v0 := "xx"\n' + "".join(f"v{n + 1} := v{n} + v{n}\n" for n in range(40))
    with pytest.raises(UnreadableError, match="justfile"):
        justfile.recipes(text, [], "/p")


def test_package_script_has_pre_and_post_steps():
    package = {"scripts": {"postx": "c", "x": "b", "prex": "a"}}
    assert package_json.script_lines(package, "x", ["1 2"]) == ["a", "b '1 2'", "c"]


@pytest.mark.parametrize("text", ["[]", "{}", '{"scripts": []}', '{"scripts": {"x": 1, "prex": "a"}}'])
def test_package_without_the_script(text):
    assert package_json.script_lines(json.loads(text), "x", []) == []


@pytest.mark.parametrize(
    ("line", "chained"),
    [
        ("run-s clean db:* && echo lint", ["clean", "db:drop", "db:seed"]),
        ("npm-run-all --parallel 'db:d*'", ["db:drop"]),
        ('concurrently -n a,b "npm:lint" "npm:db:s*"', ["lint", "db:seed"]),
        ("echo npm:lint", []),
    ],
)
def test_package_script_runs_others_by_name(line, chained):
    package = {"scripts": {"x": line, "clean": "", "lint": "", "db:drop": "", "db:seed": ""}}
    assert package_json.script_lines(package, "x", []) == [line, *(f"npm run {name}" for name in chained)]


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("npm ci", "ask"),
        ("yarn", "ask"),
        ("pnpm install --frozen-lockfile", "ask"),
        ("npm install --ignore-scripts", "pass"),
        ("npm install lodash", "pass"),
        ("yarn --version", "pass"),
    ],
)
def test_installing_runs_the_lifecycle_scripts(command, verdict, dirty):
    scripts = {"postinstall": "$npm_execpath run tidy", "tidy": "git clean -fd"}
    dirty.write("package.json", json.dumps({"scripts": scripts}))
    assert dirty.verdict(command) == verdict
