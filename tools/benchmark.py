"""Measure the hooks through hooks.json: `./dev run python tools/benchmark.py`. It takes a few minutes.

Name sections to run only those: latency, undo, redaction or growth.
Commands only ever travel to a hook as JSON. None is executed.
"""

from __future__ import annotations

import json
import os
import platform
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

from handrail import policy  # noqa: E402
from handrail.audit import writer  # noqa: E402
from handrail.snapshots.storage import pruning  # noqa: E402
from handrail.snapshots.storage.store import Store  # noqa: E402
from handrail.workspace import sample  # noqa: E402
from support.command_line import write  # noqa: E402
from support.environment import git, make_dirty_repository  # noqa: E402
from support.plugin import Plugin  # noqa: E402

ROUNDS = 100
DISTINCT_FILES = 5_000  # A larger project repeats them as hard links, which are quicker to make.
COMMANDS = [
    "git status --short",
    "go test ./... -run TestUpload 2>&1 | tail -20",
    "git diff --stat main...HEAD",
    "grep -rn 'retry' src --include='*.py' | head",
    "git add src/app.py && git commit -m \"$(cat <<'EOF'\nRetry uploads\n\nThey time out.\nEOF\n)\"",
    "ls -la src",
    "npm run lint && npm test",
    "cat README.md | wc -l",
    "gh pr view 12 --json title,body",
    "git log --oneline -5",
]
# The hook's own peak, measured in a small parent so that this process's memory is not inherited.
_PEAK = (
    "import os,sys;_,_,u=os.wait4(os.posix_spawn(sys.argv[1],sys.argv[1:],os.environ),0);"
    "print(u.ru_maxrss/(1<<(20 if sys.platform=='darwin' else 10)),file=sys.stderr)"
)


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def bare_start() -> None:
    subprocess.run([sys.executable, "-I", "-S", "-c", "pass"], capture_output=True, check=True)


def interleaved(calls: dict[str, Callable[[int], object]], rounds: int = ROUNDS) -> dict[str, list[float]]:
    """Taking turns, so that a busy machine slows all alike. The first rounds fill the caches."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for turn in range(-min(rounds, len(COMMANDS)), rounds):
        for name, call in calls.items():
            times[name] += [seconds(partial(call, abs(turn)))][: turn >= 0]
    return times


def library_source() -> str:
    library = Path(sysconfig.get_path("stdlib"))
    left_out = {"test", "tests", "idle_test", "site-packages"}
    paths = (
        path for path in sorted(library.rglob("*.py")) if left_out.isdisjoint(path.relative_to(library).parts)
    )
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)


def usual_calls(plugin: Plugin, source: str) -> dict[str, Callable[[int], object]]:
    return {
        "command": lambda turn: plugin.judge(COMMANDS[turn % len(COMMANDS)]),
        "clean 2 KB output": lambda turn: plugin.redact(source[turn * 50_000 :][:2000]),
        "displayed line": lambda turn: plugin.display(f"All {turn} tests pass now.\n"),
        "event with no rule": lambda turn: plugin.replay("SubagentStart"),
    }


def site_rules(count: int) -> str:
    """Equal shares of command, path, secret and event rules."""
    templates = [
        "[command.c{0}]\nargv = ['git', 'site-{0}']\n",
        "[path.p{0}]\npatterns = ['area-{0}/**']\naccess = ['read', 'write']\n",
        "[secret.s{0}]\nregex = 'site{0}_[a-z0-9]{{24}}'\n",
        "[event.e{0}]\non = 'PreToolUse'\nwhen.tool_name.glob = 'mcp__server{0}__*'\n",
    ]
    return "".join(templates[number % len(templates)].format(number) for number in range(count))


def latency(plugin: Plugin, source: str) -> Iterator[str]:
    loaded = Plugin(plugin.home, plugin.project)
    site = plugin.home / "site"
    site.mkdir()
    (site / "rules.toml").write_text(site_rules(1000))
    loaded.env.update(HANDRAIL_SITE_DIR=str(site), XDG_CACHE_HOME=str(plugin.home / "site-cache"))
    with_rules = {f"{name} +": call for name, call in usual_calls(loaded, source).items()}
    times = interleaved({"bare": lambda turn: bare_start(), **usual_calls(plugin, source), **with_rules})
    median = {name: statistics.median(each) for name, each in times.items()}
    yield f"A bare start takes {median['bare'] * 1000:.1f} ms.\n"
    yield "| Call | Median, bare starts | 95th percentile | With 1,000 site rules | Limits |"
    yield "|---|---|---|---|---|"
    for name in usual_calls(plugin, source):
        tail = statistics.quantiles(times[name], n=20)[-1] / median["bare"]
        growth = median[f"{name} +"] / median[name] - 1
        usual = median[name] / median["bare"]
        limits = (
            f"{limit_for(usual, 4)} and {limit_for(tail, 8)}" if name == "command" else limit_for(usual, 3)
        )
        yield f"| {name} | {usual:.2f} | {tail:.2f} | {growth:+.0%} | {limits} |"


def whole_call(plugin: Plugin, command: str) -> None:
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": os.urandom(8).hex()}
    plugin.fire("PreToolUse", **call)
    plugin.fire("PostToolUse", **call, tool_response={"stdout": "ok\n", "stderr": ""}, duration_ms=1)
    plugin.fire("PostToolBatch", tool_calls=[{**call, "tool_response": "ok"}])


def project_of(home: Path, name: str, size: int, *, is_tracked: bool = True) -> Plugin:
    project = home / name
    project.mkdir()
    make_dirty_repository(project)
    for number in range(size):
        path = project / f"lib/{number // 10}/{number}.py"
        if number < DISTINCT_FILES:
            write(path, f"value = {number}\n")
        else:
            path.parent.mkdir(exist_ok=True)
            original = number % DISTINCT_FILES
            os.link(project / f"lib/{original // 10}/{original}.py", path)
    if is_tracked:
        time.sleep(1)  # Git reads a file again while it is as new as the index.
        git(project, "add", "lib")
        git(project, "-c", "gc.auto=0", "commit", "--quiet", "--message", "Add lib")
    plugin = Plugin(home, project)
    plugin.start()
    return plugin


def limit_for(figure: float, limit: float) -> str:
    return f"{limit:g}, EXCEEDED" if figure > limit else f"{limit:g}"


def against(what: str, figure: float, limit: float, unit: str) -> str:
    return f"| {what} | {figure:.1f} {unit} | {limit_for(figure, limit)} |"


def undo(home: Path) -> Iterator[str]:
    def edit(plugin: Plugin, turn: int) -> None:
        write(plugin.project / f"lib/0/{turn % 5}.py", f"value = 'edit {turn}'\n")

    yield "| With undo | Measured | Limit |\n|---|---|---|"
    for size, limit in ((200, 10), (5_000, 15)):
        plugin = project_of(home, f"tracked-{size}", size)
        calls = {
            "edit": partial(edit, plugin),
            "bare": lambda turn: bare_start(),
            "reads": lambda turn, plugin=plugin: whole_call(plugin, "git log --oneline | head -5"),
            "changes": lambda turn, plugin=plugin: whole_call(plugin, "go test ./..."),
        }
        median = {name: statistics.median(times) for name, times in interleaved(calls, 50).items()}
        for name, most in (("reads", 8), ("changes", limit)):
            what = f"A whole call that {name}, {size:,} files"
            yield against(what, median[name] / median["bare"], most, "bare starts")
    for kind in ("tracked", "untracked"):
        plugin = project_of(home, f"many-{kind}", 100_000, is_tracked=kind == "tracked")
        waits = [seconds(partial(plugin.judge, "go test ./...")) for _ in range(20)]
        yield against(f"The longest of 20 waits, 100,000 {kind} files", max(waits) * 1000, 300, "ms")
    plugin = project_of(home, "edited", 0, is_tracked=False)
    path = write(plugin.project / "module.py", Path(statistics.__file__).read_text(encoding="utf-8"))
    for number in range(200):
        call = {"tool_name": "Edit", "tool_input": {"file_path": str(path)}, "tool_use_id": str(number)}
        plugin.fire("PreToolUse", **call)
        write(path, path.read_text(encoding="utf-8") + f"value_{number} = {number}\n")
        plugin.fire("PostToolUse", **call, tool_response={})
    stored = pruning.size_of(Store.of(str(plugin.project)).folder) / 1e6
    yield against(f"The store after 200 edits of a {path.stat().st_size // 1000} KB file", stored, 5, "MB")


def cost(plugin: Plugin, event: str, **fields: object) -> str:
    payload = {"hook_event_name": event, "session_id": plugin.session, "cwd": str(plugin.project), **fields}
    raw = json.dumps(payload).encode()
    median = statistics.median(interleaved({"hook": lambda turn: plugin.send(event, raw)}, 5)["hook"])
    argv = [sys.executable, "-I", "-S", "-c", _PEAK, *plugin.argv(event)]
    done = subprocess.run(argv, input=raw, env=plugin.env, capture_output=True, check=True)
    assert b"handrail/failure" not in done.stdout, done.stdout
    return f"{median * 1000:.0f} ms, {float(done.stderr):.0f} MB"


def on_files(plugin: Plugin, line: str, size: int) -> str:
    for number in range(size):
        (plugin.project / f"{number}.txt").write_text(f"{number}\n")
    command = "\n".join(map(line.format, range(size)))
    taken = cost(plugin, "PreToolUse", tool_name="Bash", tool_input={"command": command})
    for number in range(size):
        (plugin.project / f"{number}.txt").unlink()
    return taken


def edit(plugin: Plugin, size: int) -> str:
    """Every tenth line changes, as with `replace_all`."""
    lines = [f"value_{number} = {number}" for number in range(size)]
    hunks = [{"oldStart": at + 1, "lines": [f"-{lines[at]}", "+changed = 1"]} for at in range(0, size, 10)]
    response = {"originalFile": "\n".join(lines), "structuredPatch": hunks}
    return cost(plugin, "PostToolUse", tool_name="Edit", tool_response=response)


def growth(plugin: Plugin, source: str) -> Iterator[str]:
    def command(text: str) -> str:
        return cost(plugin, "PreToolUse", tool_name="Bash", tool_input={"command": text})

    def output(size: int) -> str:
        return cost(plugin, "PostToolUse", tool_name="Bash", tool_response={"stdout": source[:size]})

    def repository(size: int) -> str:
        for number in range(size):
            path = plugin.project / f"lib/{number // 100}/{number}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"value = {number}\n")
        git(plugin.project, "add", "lib")
        git(plugin.project, "-c", "gc.auto=0", "commit", "--message", f"Hold {size} files")
        return command("git reset --hard")

    def log(size: int) -> str:
        for _ in range(size // 100):
            writer.append([{"type": "finding", "subject": "x" * 200}] * 100)
        return command("git push --force")

    step = "git log -{0} > /tmp/log-{0} && wc -l /tmp/log-{0}\n".format
    rows: dict[str, tuple[Callable[[int], str], int]] = {
        "command, in lines": (lambda size: command("".join(map(step, range(size)))), 10),
        "`mv` lines": (partial(on_files, plugin, "mv {0}.txt {0}.md"), 10),
        "`cp` and `rm` lines": (partial(on_files, plugin, "cp {0}.txt {0}.md && rm {0}.txt"), 10),
        "`mkdir` lines": (partial(on_files, plugin, "mkdir -p new/{0} && cp {0}.txt new/{0}"), 10),
        "redirects onto one file": (
            partial(on_files, plugin, "sed s/{0}/a/ 0.txt > new && mv new 0.txt"),
            10,
        ),
        "`git add` and `git commit` lines": (
            partial(on_files, plugin, "git add {0}.txt && git commit -m a"),
            10,
        ),
        "file that an Edit changes throughout, in lines": (partial(edit, plugin), 200),
        "heredoc, in bytes": (lambda size: command(f"cat > /tmp/a <<'END_'\n{source[:size]}\nEND_"), 5_000),
        "output, in bytes": (output, 50_000),
        "audit log, in records (a recorded stop)": (log, 1_000),
        # Last, since it leaves the project large.
        "repository, in files (`git reset --hard`)": (repository, 300),
    }
    yield f"Peak of a usual command: {command(COMMANDS[1])}.\n"
    yield "| What grows | Size | At that size | At 10 times | At 100 times |\n|---|---|---|---|---|"
    for name, (measure, size) in rows.items():
        yield f"| {name} | {size:,} | {' | '.join(measure(size * factor) for factor in (1, 10, 100))} |"


def redaction(project: Path, source: str) -> Iterator[str]:
    redactor = policy.load(str(project)).redactor("benchmark")
    megabytes = len(source.encode()) / 1e6
    taken = min(seconds(partial(redactor.find, source)) for _ in range(3))
    found = len(redactor.find(source)) / megabytes
    speed = megabytes / taken
    yield f"Standard library, {megabytes:.1f} MB: {speed:.1f} MB/s, {found:.2f} findings per MB.\n"
    yield "| Repeated text | 0.4 MB | 4 MB |\n|---|---|---|"
    for word in ("password", "password=", "sk-"):
        times = (seconds(partial(redactor.find, word * (size // len(word)))) for size in (400_000, 4_000_000))
        yield f"| `{word}` | {' | '.join(f'{each * 1000:.0f} ms' for each in times)} |"


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="handrail-benchmark-") as folder:
        home = Path(folder).resolve()
        plugin = Plugin(home, sample.build(home))
        os.environ.clear()
        os.environ.update(plugin.env)
        plugin.start()
        source = library_source()
        print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}")
        sections = {
            "latency": latency(plugin, source),
            "undo": undo(home),
            "redaction": redaction(plugin.project, source),
            "growth": growth(plugin, source),
        }
        for name in sys.argv[1:] or sections:
            print()
            for line in sections[name]:
                print(line, flush=True)


if __name__ == "__main__":
    main()
