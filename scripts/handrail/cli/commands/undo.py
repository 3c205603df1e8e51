"""`handrail undo`: bring back what a call destroyed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

import click

from handrail import install, policy
from handrail.base.errors import HandrailError
from handrail.cli import options, output, undo_view
from handrail.guards.undo.settings import settings_of
from handrail.snapshots import before, wording
from handrail.snapshots.restoring import lookup, restore, restore_refs, restore_repository
from handrail.snapshots.storage import pruning
from handrail.snapshots.storage.records import Record
from handrail.snapshots.storage.store import Store
from handrail.snapshots.transaction import Transaction


@click.command()
@click.argument("words", metavar="[ID] [PATH]...", nargs=-1)
@click.option("-y", "--yes", is_flag=True, help="Do it without being asked.")
@click.option("--list", "lists", is_flag=True, help="List what can be undone, or what changed PATH.")
@click.option("--diff", "shows_diff", is_flag=True, help="Show what the call changed, with secrets hidden.")
@click.option("--forget", "forgotten", metavar="PATH", help="Purge every copy of a file or folder.")
@options.as_json
@options.project
@click.pass_context
def undo(
    context: click.Context,
    words: tuple[str, ...],
    yes: bool,
    lists: bool,
    shows_diff: bool,
    forgotten: str | None,
    as_json: bool,
    named_project: str | None,
) -> None:
    """Bring back the unsaved work that a call changed.

    ID is a short id from --list, or the call's tool_use_id; without one, it is the last loss. With PATHs,
    only those come back. Nothing is deleted, and a file that has changed since gets its old version beside
    it. Exits with 1 if you decline, or if anything could not be restored.

    \b
    Examples:
      handrail undo
      handrail undo --list notes.txt
      handrail undo 3f9a1c2e --diff
      handrail undo 3f9a1c2e src/app.py --yes
      handrail undo --forget .env
    """
    if lists + shows_diff + (forgotten is not None) > 1:
        raise click.UsageError("Use only one of --list, --diff and --forget.")
    if as_json and not lists:
        raise click.UsageError("--json goes with --list.")
    if forgotten is not None:
        if words or not forgotten:
            raise click.UsageError("--forget takes one path.")
        _forget(lookup.absolute(forgotten, os.getcwd()))
        return
    store = lookup.nearest_store(options.project_root(named_project))
    _catch_up(store)
    paths = [lookup.absolute(word, os.getcwd()) for word in (words if lists else words[1:])]
    if lists:
        records = [narrowed for record in store.records() if (narrowed := lookup.narrow(record, paths))]
        undo_view.print_list(records, store.project, policy.load(store.project), as_json)
        return
    store, record = lookup.find(store, words[0]) if words else (store, lookup.last_loss(store))
    if not (chosen := lookup.narrow(record, paths)):
        raise HandrailError(f"call {record.id} did not change {' or '.join(words[1:])}")
    if shows_diff:
        undo_view.print_diff(chosen, store, policy.load(store.project))
    else:
        context.exit(0 if _restore(store, record, chosen, yes) else 1)


def _catch_up(store: Store) -> None:
    """A killed call has not reported its changes. A store that cannot be written can still be read."""
    if os.path.isdir(store.folder) and os.path.isdir(store.project):
        store.check_format()
        loaded = policy.load(store.project)
        if loaded.settings.undo:
            with suppress(OSError, HandrailError), Transaction(store, settings_of(loaded)) as transaction:
                before.catch_up(transaction)


def _restore(store: Store, record: Record, chosen: Record, yes: bool) -> bool:
    """Whether all of it is back."""
    loaded = policy.load(store.project)
    output.line(undo_view.headline(record, loaded))
    steps = restore.plan_all(store.blobs, record.id, restore_repository.fitting_files(chosen))
    ref_steps = [restore_refs.plan(record.id, change) for change in chosen.refs]
    if not yes:
        undo_view.print_steps(steps, ref_steps, store.project, loaded, is_done=False)
        if _has_any(steps, ref_steps, "restore", "beside", "mode"):
            _confirm()
        else:
            output.line("There is nothing to restore.")
            return not _has_any(steps, ref_steps, "failed")
    undoing = None
    # In a sandbox the store cannot be written. What only adds can still be done.
    with suppress(OSError), Transaction(store, settings_of(loaded)) as transaction:
        undoing = restore.save_targets(transaction, record.id, steps)
    steps = restore.apply(store.blobs, record.id, steps, undoing)
    ref_steps = restore_refs.apply(store.blobs, record.id, chosen.refs)
    undo_view.print_steps(steps, ref_steps, store.project, loaded, is_done=True)
    if undoing and undoing.files:
        output.line(f"To undo this: {install.cli_command()} undo {undoing.id}")
    is_all_back = not _has_any(steps, ref_steps, "failed")
    if is_all_back and lookup.count_losses(chosen) == lookup.count_losses(record):
        with suppress(OSError):
            store.mark_undone(record.id)
    return is_all_back


def _has_any(steps: Sequence[restore.Step], ref_steps: Sequence[restore_refs.RefStep], *actions: str) -> bool:
    return any(step.action in actions for step in steps) or any(step.action in actions for step in ref_steps)


def _confirm() -> None:
    try:
        is_wanted = click.confirm("Restore this?")
    except click.Abort:
        click.echo()
        raise HandrailError("no answer, so nothing was changed; --yes skips the question") from None
    if not is_wanted:
        raise HandrailError("nothing was changed")


def _forget(path: str) -> None:
    """From every project's store: a call in one may have named a file of another."""
    count = sum(pruning.forget(store, path) for store in Store.all())
    shown = wording.show(path, os.getcwd())
    output.line(f"Purged {output.count(count, 'saved version')} of {shown}.")
    if count or os.path.lexists(path):
        output.line(
            "While it is on the disk or in an unpushed commit, it is saved again, "
            "unless you add it to `undo-exclude` under [settings]."
        )
