"""zsh is read as zsh. The expected arguments are also checked against zsh, where it is installed."""

import shutil
import subprocess

import pytest

from handrail.base.errors import UnreadableError
from handrail.effects.effect import Run
from handrail.policy import load
from handrail.shell.reader import Reader
from handrail.shell.syntax import parse

SET_UP = "v='a b'; e=; p=/x/y.tar.gz; g='*.txt'; a=(one 'two 2' three)"
WORDS = {
    "**/*.py": ["src/c.py", "src/deep/d.py"],
    "$v ${v} $=v $e": ["a b", "a b", "a", "b"],
    "$g $~g": ["*.txt", "a.txt"],
    '$a "$a"': ["one", "two 2", "three", "one two 2 three"],
    '$a[1] ${a[2]} $a[-1] "${a[@]}" ${#a}': ["one", "two 2", "three", "one", "two 2", "three", "3"],
    '$p:h $p:t ${p:r} ${p:t:e} "$p:h/z" ${p:s/y/q}': [
        "/x",
        "y.tar.gz",
        "/x/y.tar",
        "gz",
        "/x/z",
        "/x/q.tar.gz",
    ],
    "*(.) *(/) *.none(N)": ["a.txt", "src"],
    "*(.D)": [".hidden", "a.txt"],
    "src/(c|x).py": ["src/c.py"],
    """${(f)"$(printf 'p q\\nr')"} ${(s:.:)p}""": ["p q", "r", "/x/y", "tar", "gz"],
}


@pytest.mark.parametrize("words", WORDS)
def test_arguments(words, project):
    (project / "src/deep").mkdir(parents=True)
    for name in ("a.txt", ".hidden", "src/c.py", "src/deep/d.py"):
        (project / name).touch()
    script, policy = f"{SET_UP}; printf '%s\\0' {words}", load(str(project))
    trace = Reader(str(project), {"SHELL": "/bin/zsh"}, policy.declarations, policy.names, None).shell(script)
    assert list(trace.all(Run)[-1].source.argv[2:]) == WORDS[words]
    if shutil.which("zsh"):
        printed = subprocess.run(["zsh", "-fc", script], cwd=project, capture_output=True, text=True).stdout
        assert printed.split("\0")[:-1] == WORDS[words]


@pytest.mark.parametrize(
    ("command", "in_zsh", "in_bash"),
    [
        ("rm -f **/*.txt", "ask", "pass"),
        ("a=(build notes.txt); rm -rf $a", "ask", "pass"),
        ("f=src/app.py; rm -rf $f:h", "ask", "pass"),
        ("echo x >! notes.txt", "ask", "pass"),
        ("echo x >>! notes.txt", "pass", "pass"),
        ("echo notes.txt | read name; rm -f ./build/$name ./$name", "ask", "ask"),
        ("setopt extended_glob; rm -rf ^build", "ask", "pass"),
        ("names='build notes.txt'; rm -rf $names", "pass", "ask"),
        ("a=(build); a+=notes.txt; rm -rf $a", "ask", "pass"),
        ("=rm notes.txt", "ask", "pass"),
        ("setopt extended_glob; rm *.txt~other.txt", "ask", "pass"),
        ("[[ a == (a|b) ]] && echo same", "pass", "ask"),
        ("repeat 2 rm notes.txt", "ask", "ask"),
        ("diff =(ls) =(ls -a)", "pass", "ask"),
        ("ls *.md(N) &!", "pass", "ask"),
        ("zsh -c 'rm -f **/*.txt'", "ask", "ask"),
        ("bash -c 'rm -f **/*.txt'", "pass", "pass"),
    ],
)
def test_the_users_shell_decides_how_a_command_is_read(dirty, monkeypatch, command, in_zsh, in_bash):
    monkeypatch.setenv("SHELL", "/bin/bash")
    assert dirty.verdict(command) == in_bash
    monkeypatch.setenv("SHELL", "/opt/homebrew/bin/zsh")
    assert dirty.verdict(command) == in_zsh


# Each only prints, so zsh itself can say which commands it runs.
STATEMENTS = [
    "for x (a b) print $x && print y; print z",
    "for x (a b) { print $x }",
    "for x (a b); do print $x; done",
    "for x in a b; print $x",
    "for k v in a b c; do print $k-$v; done",
    "for ((i = 0; i < 2; i++)) print $i",
    "foreach x (a b)\nprint $x\nend",
    "n=2; repeat $n print a; repeat 2 { print b }; repeat 2 do print c; done",
    "if [[ a = b ]] print y; print n",
    "if [[ a = b ]] { print y } elif (( 1 )) { print e } else { print n }",
    "if [[ a = b ]] then print y; else print n; fi",
    "if [[ a = a ]]; then; else print n; fi; print z",
    "i=0; while (( i++ < 2 )) { print $i }",
    "f() { { return } always { print a }; print b }; f",
    "{print a}; { print b }; { }",
    "f() print a; f; g h () { print b }; h; function i j { print c }; j",
    "() { print $1 } a b; function { print $2 } a b",
    "case a { a) print y ;| a) print z ;; b) print n }",
    "case ab; in (a|b)b) print y;; esac",
    "print (z|a).txt a<1-5>.md",
    "x=/a/b.c; print ${${x:t}:r} ${${x%.c}##*/} $#x",
    "n=3; print {1..$n}",
    "a=(x y); print ${^a}.c ${(j:,:)a} ${a:#x} ${(M)a:#x} $#a; i=1; print $a[i+1]",
    "print *(.L0) *(/^F) *(^/)",
]


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
@pytest.mark.parametrize("script", STATEMENTS)
def test_statements_run_what_zsh_runs(script, project):
    (project / "empty").mkdir()
    (project / "a.txt").touch()
    (project / "a3.md").write_text("text")
    policy = load(str(project))
    trace = Reader(str(project), {"SHELL": "/bin/zsh"}, policy.declarations, policy.names, None).shell(script)
    followed = [" ".join(run.source.argv[1:]) for run in trace.all(Run) if run.source.program == "print"]
    printed = subprocess.run(["zsh", "-fc", script], cwd=project, capture_output=True, text=True, check=True)
    assert followed == printed.stdout.splitlines()


def test_what_both_shells_read_alike_gives_the_same_tree():
    text = """
        for a in b c; do if d; then e & elif f | g; then (h); else { i; } > j; fi; done 2>&1 | k
        while read -r l; do case $l in m | n) o ;; *) p() { q; } ;; esac; done < r
        until s && ! t; do cat <<END; done
u
END
        function v { w=$(for x; do y; done); }
        for ((z = 0; z < 2; z++)); do [[ -n $z ]] || break; done
    """
    assert parse(text, is_zsh=True) == parse(text)


@pytest.mark.parametrize(
    "text", ["for x (a b", "{ print a", "if true; then print a", "while true; do", "a }"]
)
def test_an_unfinished_statement_is_refused(text):
    with pytest.raises(UnreadableError, match="syntax error"):
        parse(text, is_zsh=True)
