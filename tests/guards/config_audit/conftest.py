import json

import pytest

from handrail import policy
from handrail.audit import baselines, recorder
from handrail.base.outcome import Outcome
from handrail.guards import config_audit
from handrail.host import settings
from handrail.host.payload import Event


class Window:
    """One conversation's config audit, run in this process."""

    def __init__(self, project, session):
        self.project = project
        self.session = session

    def start(self, source="startup"):
        return self._fire("SessionStart", source=source)

    def save(self, path, content, source="project_settings"):
        """Write the file, or delete it if `content` is None, and fire the event that the host would."""
        self.write(path, content)
        return self.notice(path, source)

    def notice(self, path, source="project_settings"):
        if source == "watched":
            return self._fire("FileChanged", file_path=str(path), event="change")
        return self._fire("ConfigChange", file_path=path and str(path), source=source)

    @staticmethod
    def write(path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink()
        else:
            path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())

    def _fire(self, name, **fields):
        event = Event({"session_id": self.session, "cwd": str(self.project), **fields}, name)
        outcome, loaded = Outcome(), policy.load(event.project)
        with baselines.lock():
            config_audit.inspect(event, loaded, outcome)
            for write in outcome.writes:
                write()
        if outcome.findings or outcome.records:
            recorder.record(event, loaded, outcome)
        outcome.told = "\n".join(outcome.notices)
        return outcome


@pytest.fixture
def window(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    monkeypatch.setattr(settings, "MANAGED", str(tmp_path.resolve() / "managed"))
    return Window(project, "first")


@pytest.fixture
def other_window(window):
    return Window(window.project, "second")


@pytest.fixture
def shared(project):
    return project / ".claude/settings.json"
