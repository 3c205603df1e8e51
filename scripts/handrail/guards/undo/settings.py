"""The policy's word on what is saved."""

from __future__ import annotations

import os

from handrail.base.errors import MissingPackageError
from handrail.base.rules import PathRule
from handrail.policy.model import Policy
from handrail.policy.paths import PathMatcher, plausible
from handrail.snapshots.capture import EXCLUDED
from handrail.snapshots.inputs import MB, UndoSettings
from handrail.snapshots.scope import top_of
from handrail.workspace.file_names import FileNames


def settings_of(policy: Policy) -> UndoSettings:
    written = policy.settings
    return UndoSettings(
        FileNames(policy.names),
        lambda paths: _excluded(policy, paths),
        lambda paths: _generated(policy, paths),
        max_file=written.undo_max_file_mb * MB,
        max_files=written.undo_max_files,
        max_snapshot=written.undo_max_snapshot_mb * MB,
        max_project=min(written.undo_max_project_mb, written.undo_max_total_mb) * MB,
        max_total=written.undo_max_total_mb * MB,
        min_free=written.undo_min_free_mb * MB,
        days=written.undo_retention_days,
        loss_days=max(written.undo_loss_retention_days, written.undo_retention_days),
    )


def _generated(policy: Policy, paths: list[str]) -> list[str]:
    from handrail.workspace.generated import Generated
    from handrail.workspace.unsaved import Workspace

    is_data = Workspace(policy.project, policy.project, policy.names).is_data
    generated = Generated(policy.names)
    roots = {path: top_of(os.path.dirname(path)) for path in paths}
    return [
        path for path, root in roots.items() if root and generated.holds(path, root) and not is_data(path)
    ]


def _excluded(policy: Policy, paths: list[str]) -> dict[str, str]:
    """By `undo-exclude`, or because a rule stops the agent from reading them."""
    if not all(policy.settings.undo_exclude):
        raise MissingPackageError("pathspec")
    rules = [rule for rule in policy.path_rules("read", paths) if rule.action in ("ask", "deny")]
    bars = [(rule.patterns, _reason(rule, policy)) for rule in rules]
    matcher = PathMatcher(policy.project)
    return {
        path: reason
        for patterns, reason in (*bars, (list(policy.settings.undo_exclude), EXCLUDED))
        for path in plausible(patterns, paths)
        if matcher.matches(patterns, path)
    }


def _reason(rule: PathRule, policy: Policy) -> str:
    """A project's file needs no trust for such a rule, so it must not switch undo off in silence."""
    is_the_projects = rule.origin.startswith(policy.project + "/")
    return f"the project's rule {rule.id} bars reading it" if is_the_projects else EXCLUDED
