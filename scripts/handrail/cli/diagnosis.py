"""The checks of `handrail doctor`."""

from __future__ import annotations

import importlib
import os
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from handrail import __version__, policy
from handrail.audit import folder
from handrail.base.errors import HandrailError, cause
from handrail.base.text import name_first, shorten
from handrail.cli import options, output, probe
from handrail.guards.undo.settings import settings_of
from handrail.host import releases
from handrail.host.enablement import TASK_TOOLS_VARIABLE, Enablement, Installed
from handrail.install import child, layout
from handrail.install.steps import PACKAGES
from handrail.policy.model import Policy
from handrail.policy.resolution import Resolution, resolve
from handrail.snapshots import health, wording
from handrail.snapshots.capture import EXCLUDED
from handrail.snapshots.inputs import MB
from handrail.snapshots.scope import watched_folder
from handrail.snapshots.storage.store import Store

_VERSION_SECONDS = 20
_NOT_CHOSEN = ("your `projects` setting leaves out a project with no policy file", "Run: handrail init")
_MAKE_WRITABLE = "Make it a writable folder with free space, or set XDG_STATE_HOME."
_INSTALL = "Run: claude plugin install handrail@handrail"


@dataclass(frozen=True)
class Result:
    status: Literal["ok", "warn", "fail"]
    message: str
    fix: str = ""


def examine(start: str) -> Iterator[tuple[str, Result]]:
    """One check at a time, so that the quick ones show while a slow one runs."""
    host, resolution = Enablement(start), resolve(start)
    yield "python", Result("ok", f"Handrail {__version__} on {platform.python_version()}, {sys.executable}")
    yield "packages", _packages()
    yield "git", _git()
    yield "policy", _policy(start, resolution)
    yield "claude-code", _host_version()
    yield "enabled", _enabled(host, resolution) if resolution.is_on else Result("fail", *_NOT_CHOSEN)
    yield "rival-hooks", _rivals(host)
    yield "task-tools", _task_tools(host, resolution)
    yield "audit-log", _audit_log()
    yield "undo", _undo(policy.load(start))
    yield "probe", _probe(host)
    if host.unreadable:
        yield "settings", Result("fail", "; ".join(dict.fromkeys(host.unreadable)), "Mend the file.")


def _packages() -> Result:
    for name in PACKAGES:
        try:
            importlib.import_module(name)
        except ImportError as error:
            return Result("fail", f"{name} does not import: {error}", "Reinstall Handrail.")
    return Result("ok", ", ".join(PACKAGES))


def _version_of(program: str) -> str:
    """Empty if the program is missing, or does not say."""
    try:
        found = re.search(r"\d+\.\d+\.\d+", child.run([program, "--version"], _VERSION_SECONDS))
    except HandrailError:
        return ""
    return found[0] if found else ""


def _git() -> Result:
    if version := _version_of("git"):
        return Result("ok", version)
    return Result("fail", "git does not run, so Handrail cannot tell saved work from unsaved", "Install git.")


def _policy(project: str, resolution: Resolution) -> Result:
    if resolution.problems:
        problems = name_first([str(problem) for problem in resolution.problems], "problem")
        return Result("fail", problems, f"Run: {options.spelled_out('check', project)}")
    if resolution.held_back:
        held_back = name_first(resolution.held_back, "key")
        return Result("warn", f"held back: {held_back}", f"Run: {options.spelled_out('trust', project)}")
    if resolution.layers.refused:
        return Result("warn", resolution.layers.refused[0], "Remove it, or ask who keeps the site file.")
    sources = ", ".join(["the built-in packs", *(each.path for each in resolution.documents)])
    return Result("ok", f"{output.count(len(resolution.layers.in_force()), 'rule')} from {sources}")


def _host_version() -> Result:
    if not (release := releases.running() or _version_of("claude")):
        cause = "does not give its version" if shutil.which("claude") else "is not on PATH"
        return Result("warn", f"`claude` {cause}", f"Use Claude Code {releases.OLDEST} or later.")
    if shortfall := releases.shortfall(release):
        is_unsupported = releases.is_before(release, releases.OLDEST)
        return Result("fail" if is_unsupported else "warn", shortfall, "Run: claude update")
    return Result("ok", f"{release}; tested with {releases.OLDEST} and {releases.NEWEST_TESTED}")


def _enabled(host: Enablement, resolution: Resolution) -> Result:
    plugin_id, is_enabled, path = host.handrail()
    if switch := host.switch_against_hooks():
        return Result("fail", f"{switch[0]} in {switch[1]} stops Handrail's hooks", "Remove that setting.")
    if is_enabled and host.installed(plugin_id):
        return Result("ok", f"{plugin_id}, by {path}")
    if is_enabled:
        return Result("fail", f"{path} enables {plugin_id}, but it is not installed here", _INSTALL)
    if events := host.wired_by_hand():
        return Result("warn", f"wired by hand, only at {', '.join(events)}", _INSTALL)
    if plugin_id:
        return Result("fail", f"{path} disables {plugin_id}", "Set it to true there, under enabledPlugins.")
    if os.path.basename(layout.DATA) == "handrail-inline":
        return Result("warn", "only in conversations that start with --plugin-dir", _INSTALL)
    if Enablement(resolution.project).handrail()[1]:
        return Result(
            "fail", f"Claude Code loads Handrail only when it starts in {resolution.project}", _INSTALL
        )
    return Result("fail", f"no settings file enables Handrail in {resolution.start}", _INSTALL)


def _rivals(host: Enablement) -> Result:
    if rivals := host.rivals():
        fix = "Check that none of them rewrites output: the last to finish wins, and could restore a secret."
        return Result("warn", f"other hooks see unredacted text: {'; '.join(rivals)}", fix)
    return Result("ok", "no other hook can rewrite output")


def _task_tools(host: Enablement, resolution: Resolution) -> Result:
    if host.has_task_tools():
        return Result("ok", f"{TASK_TOOLS_VARIABLE} is set")
    if not any(rule.kind == "task" and rule.layer for rule in resolution.layers.in_force()):
        return Result("ok", "no task rule of yours needs them")
    message = "some models have no TaskCreate by default, and then your task rules have nothing to judge"
    return Result("warn", message, f'Set {TASK_TOOLS_VARIABLE} to "1" in settings\' env.')


def _audit_log() -> Result:
    existing = folder.directory()
    while not os.path.lexists(existing):
        existing = os.path.dirname(existing)
    try:
        with tempfile.TemporaryFile(dir=existing, buffering=0) as trial:
            trial.write(b"\n")
        for path in filter(os.path.exists, [folder.head_path(), *folder.segments()[-1:]]):
            open(path, "ab").close()
    except OSError as error:
        return Result("fail", f"{folder.directory()} cannot be written: {error.strerror}", _MAKE_WRITABLE)
    return Result("ok", folder.directory())


def _undo(loaded: Policy) -> Result:
    store = Store.of(loaded.project)
    if not loaded.settings.undo:
        return Result("warn", "it is switched off", "Remove `undo = false` under [settings].")
    settings = settings_of(loaded)
    try:
        found = health.examine(store, settings)
    except (OSError, HandrailError) as error:
        return Result("fail", f"nothing can be saved in {store.folder}: {cause(error)}", _MAKE_WRITABLE)
    sizes = f"{found.size / MB:.1f} MB ({found.total_size / MB:.1f} MB for all projects)"
    message = f"{output.count(found.calls, 'call')} can be undone; {store.folder} holds {sizes}"
    for reason, paths in found.skipped.items():
        message += f"; it skips {wording.of_skipped(reason, paths, store.project)}"
    if found.free < settings.min_free:
        fix = "Free some space, or lower `undo-min-free-mb` under [settings]."
        return Result("warn", f"with {found.free // MB:,} MB free, nothing is saved; {message}", fix)
    if found.damaged:
        fix = "New calls are saved all the same. The damaged records expire by themselves."
        return Result("warn", f"it has {output.count(found.damaged, 'damaged record')}; {message}", fix)
    if not watched_folder(store.project):
        fix = "Start Claude Code in a project's folder."
        return Result("warn", f"here, only files that a call names are saved; {message}", fix)
    if found.skipped.keys() - {EXCLUDED}:
        return Result("warn", message, "Raise the cap under [settings], or add these to `undo-exclude`.")
    return Result("ok", message)


def _probe(host: Enablement) -> Result:
    is_plugin = layout.DATA and os.path.isdir(os.path.join(layout.PLUGIN, "hooks"))
    own = Installed(layout.PLUGIN, layout.DATA) if is_plugin else None
    if not (plugin := host.installed(host.handrail()[0]) or own):
        return Result("warn", "there is no installed plugin whose hooks could be tried", _INSTALL)
    try:
        probe.run(plugin)
    except HandrailError as error:
        fix = f"Delete {plugin.data} and start Claude Code. If that does not help, reinstall the plugin."
        return Result("fail", shorten(str(error), 1000), fix)
    return Result("ok", f"the hooks in {plugin.root} stopped a command, hid a secret and refused a task")
