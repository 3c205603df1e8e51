"""The scripts and commands that turbo, lerna and nx would run in the packages of a monorepo."""

from __future__ import annotations

import fnmatch
import os
from typing import TYPE_CHECKING

from handrail.base.locations import is_within
from handrail.effects.markers import quote
from handrail.programs.tasks import workspaces
from handrail.programs.tasks.package_json import at, load, table, texts
from handrail.programs.tasks.task_files import TaskFiles

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from handrail.programs.call import Call
    from handrail.programs.context import Context, Follow, Handlers


class _Run:
    def __init__(self, call: Call, files: TaskFiles, settings_file: str) -> None:
        self.call = call
        self.files = files
        self.settings_file = settings_file
        self.root = os.path.dirname(settings_file)
        cut = len(call.operands) if call.operands_before_dashes is None else call.operands_before_dashes
        self.words, self.arguments = call.operands[:cut], call.operands[cut:]

    def select(self, *selectors: str) -> list[str]:
        return workspaces.select(self.root, list(selectors), self.files)

    def scripts(self, folders: list[str], task: str, arguments: list[str]) -> Iterator[str]:
        command = " ".join(map(quote, ("npm", "run", task, "--", *arguments)))
        for folder in folders:
            if at(workspaces.package(folder, self.files), "scripts", task):
                yield f"cd {quote(folder)} && {command}"


def _tool(lines: Callable[[_Run], Iterator[str]], *settings_files: str) -> Follow:
    def follow(call: Call, context: Context) -> None:
        files = TaskFiles(call, context)
        run = _Run(call, files, files.nearest(call.cwd, settings_files))
        if run.root and run.words:
            files.run(run.root, list(lines(run)))

    return follow


def _lerna(run: _Run) -> Iterator[str]:
    if run.words[0] != "run":
        return
    folders = run.select(*run.call.values("--scope"), *(f"!{name}" for name in run.call.values("--ignore")))
    for task in "".join(run.words[1:2]).split(","):
        yield from run.scripts(folders, task, run.arguments)


def _turbo(run: _Run) -> Iterator[str]:
    if run.words[0] in (run.call.declaration.own_commands or ()):
        return
    call, everything = run.call, run.select() or [run.root]
    if filters := call.values("--filter", "-F"):
        chosen = workspaces.select(call.cwd, filters, run.files)
    else:
        chosen = [each for each in everything if is_within(os.path.normpath(call.cwd), each)] or everything
    settings = None if call.has("--only") else load(run.settings_file, run.files)
    graph = at(settings, "tasks") or at(settings, "pipeline")
    tasks = run.words[1:] if run.words[0] in ("run", "watch") else run.words
    waiting = [(task, chosen, run.arguments) for task in tasks]
    seen: set[tuple[str, str]] = set()
    for name, folders, given in waiting:
        package, _, task = name.lstrip("^").rpartition("#")
        if package:
            folders = [run.root] if package == "//" else run.select(package)
        elif name.startswith("^"):
            folders = workspaces.dependencies(folders, everything, run.files)
        if folders := [folder for folder in folders if (task, folder) not in seen]:
            seen.update((task, folder) for folder in folders)
            yield from run.scripts(folders, task, given)
            needed = texts(at(graph, name, "dependsOn") or at(graph, task, "dependsOn"))
            waiting += [(each, folders, []) for each in needed]


class _NxProject:
    def __init__(self, run: _Run, folder: str) -> None:
        self.folder = folder
        self.package = workspaces.package(folder, run.files)
        project = load(os.path.join(folder, "project.json"), run.files)
        self._settings = [at(self.package, "nx"), project]
        name = str(at(project, "name") or at(self.package, "name") or os.path.basename(folder))
        self.labels = [name, *(f"tag:{tag}" for tag in self.listed("tags"))]
        self.targets = {
            name: each for file in self._settings for name, each in table(at(file, "targets")).items()
        }
        self.target_names = list({**table(at(self.package, "scripts")), **self.targets})

    def listed(self, key: str) -> list[str]:
        return [text for settings in self._settings for text in texts(at(settings, key))]

    def definition(self, target: str, defaults: object) -> dict[str, object]:
        own = table(self.targets.get(target))
        default = table(at(defaults, str(own.get("executor"))) or at(defaults, target))
        return {**default, **own, "options": {**table(default.get("options")), **table(own.get("options"))}}


def _nx(run: _Run) -> Iterator[str]:
    targets, wanted = _nx_request(run.call, run.words)
    wanted += [f"!{name}" for names in run.call.values("--exclude") for name in names.split(",")]
    folders = sorted({*run.select(), *workspaces.folders_with("project.json", run.root)})
    projects = [_NxProject(run, folder) for folder in folders]
    defaults = at(load(run.settings_file, run.files), "targetDefaults")
    is_alone = run.call.has("--exclude-task-dependencies", "--excludeTaskDependencies")
    waiting = [
        (project, target, run.arguments) for project in _chosen(projects, wanted) for target in targets
    ]
    seen = {(project, target) for project, target, _ in waiting}
    for project, name, arguments in waiting:
        # In `db:reset:staging`, the last part may be a configuration.
        target = name if name in project.target_names else name.rpartition(":")[0] or name
        definition = project.definition(target, defaults)
        if target in project.targets:
            yield from _nx_commands(definition, run.root, project.folder)
        yield from run.scripts([project.folder], target, arguments)
        entries = definition.get("dependsOn")
        if is_alone or not isinstance(entries, list):
            continue
        for entry in entries:
            needed = [task for task in _nx_needs(run, project, entry, projects) if task not in seen]
            seen.update(needed)
            waiting += [(*task, []) for task in needed]


def _nx_needs(
    run: _Run, project: _NxProject, entry: object, projects: list[_NxProject]
) -> Iterator[tuple[_NxProject, str]]:
    """The tasks that one entry of `dependsOn` names."""
    target, named = str(at(entry, "target") or entry), at(entry, "projects")
    owner, _, rest = target.partition(":")
    if target.startswith("^") or at(entry, "dependencies") is True or named == "dependencies":
        target, chosen = target.lstrip("^"), _nx_dependencies(run, project, projects)
    elif named and named != "self":
        chosen = _chosen(projects, texts(named) or texts([named]))
    elif rest and (chosen := [each for each in projects if each.labels[0] == owner]):
        target = rest
    else:
        chosen = [project]
    for each in chosen:
        yield from ((each, name) for name in fnmatch.filter(each.target_names, target) or [target])


def _nx_dependencies(run: _Run, project: _NxProject, projects: list[_NxProject]) -> list[_NxProject]:
    """Without a package.json, nx finds them from imports, so any project may be one."""
    if project.package is None:
        return [each for each in projects if each is not project]
    declared = workspaces.dependencies([project.folder], [each.folder for each in projects], run.files)
    implicit = project.listed("implicitDependencies")
    return [each for each in projects if each.folder in declared or _matches(each.labels, implicit)]


def _chosen(projects: list[_NxProject], globs: list[str]) -> list[_NxProject]:
    excluded = [glob[1:] for glob in globs if glob.startswith("!")]
    wanted = [glob for glob in globs if not glob.startswith("!")] or ["*"]
    return [
        each for each in projects if _matches(each.labels, wanted) and not _matches(each.labels, excluded)
    ]


def _matches(labels: list[str], globs: list[str]) -> bool:
    return any(fnmatch.fnmatchcase(label, glob) for label in labels for glob in globs)


def _nx_request(call: Call, words: list[str]) -> tuple[list[str], list[str]]:
    """The targets, and globs for the projects."""
    if words[0] in ("run-many", "affected"):
        projects = _listed(call, "-p", "--projects")
        return _listed(call, "-t", "--target", "--targets"), projects or ["*"]
    if words[0] == "run":
        project, _, target = "".join(words[1:2]).partition(":")
        return [target], [project]
    return words[:1], words[1:2] or call.values("--project")


def _listed(call: Call, *options: str) -> list[str]:
    """nx takes a list as `-t a b`, `-t a,b` or `-t=a`."""
    names: list[str] = []
    is_open = False
    for word in call.argv:
        if word.startswith("-"):
            option, _, word = word.partition("=")
            is_open = option in options
        names += filter(None, word.split(",")) if is_open else ()
    return names


def _nx_commands(definition: object, root: str, folder: str) -> Iterator[str]:
    listed = at(definition, "options", "commands")
    commands = [at(definition, "command"), at(definition, "options", "command")]
    commands += [at(each, "command") or each for each in listed] if isinstance(listed, list) else []

    def filled(text: str) -> str:
        return text.replace("{projectRoot}", os.path.relpath(folder, root)).replace("{workspaceRoot}", ".")

    cwd = os.path.join(root, filled("".join(texts([at(definition, "options", "cwd")]))))
    variables = table(at(definition, "options", "env")).items()
    exports = "".join(f"export {quote(f'{name}={value}')}\n" for name, value in variables)
    yield from (f"cd {quote(cwd)}\n{exports}{filled(command)}" for command in texts(commands))


HANDLERS: Handlers = {
    "turbo": _tool(_turbo, "turbo.json", "turbo.jsonc"),
    "lerna": _tool(_lerna, "lerna.json"),
    "nx": _tool(_nx, "nx.json"),
}
