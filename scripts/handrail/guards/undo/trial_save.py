"""For `explain` and `replay`: whether the hook would save and go on. The copies go to a throw-away store."""

from __future__ import annotations

import tempfile

from handrail.base.outcome import Outcome
from handrail.guards.tools.inspection import Inspection
from handrail.guards.tools.losses import LossFinding
from handrail.guards.undo import tool_call, waiver
from handrail.guards.undo.settings import settings_of
from handrail.host.payload import Event
from handrail.policy.model import Policy
from handrail.snapshots import before
from handrail.snapshots.storage.state import State
from handrail.snapshots.storage.store import Store
from handrail.snapshots.transaction import Transaction


class _Trial(Transaction):
    def _is_pruning_due(self) -> bool:
        return False  # That would reach into the real stores.


def settle(event: Event, policy: Policy, outcome: Outcome) -> None:
    """An event of no conversation counts as one of the project's latest."""
    chosen = outcome.in_force("save")
    for finding in chosen:
        finding.action = "ask"
    asking = outcome.deciding
    if not policy.settings.undo or not all(isinstance(finding, LossFinding) for finding in asking):
        return
    real = State(Store.of(event.project))
    event.session = event.session or real.authorship.latest_session()
    call = tool_call.describe(event, policy.names, Inspection(event, policy, Outcome()).read(), outcome)
    with (
        tempfile.TemporaryDirectory() as folder,
        _Trial(Store(folder, event.project), settings_of(policy)) as trial,
    ):
        state = trial.state
        state.authorship, state.usage, state.snapshot.files = real.authorship, real.usage, real.snapshot.files
        if waiver.consider(event, policy, asking, chosen, trial, before.start(trial, call)):
            for finding in asking:
                finding.action = "save"
