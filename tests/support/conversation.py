"""One long session of the real Claude Code, driven the way an SDK host drives it."""

import json
import subprocess
import threading
import uuid
from contextlib import contextmanager

from support.real_host import Result, mock_api

_LONGEST_SESSION_SECONDS = 300


class Conversation:
    """The user that it plays accepts every MCP question, and is not asked for permissions."""

    def __init__(self, process, requests):
        self._process = process
        self._requests = requests
        self._events = []

    @property
    def result(self):
        """All that has happened so far."""
        return Result(0, self._requests, self._events, "")

    def say(self, prompt):
        """Returns what the host printed during the turn, as JSON text."""
        start = len(self._events)
        self.begin(prompt)
        self.wait_for(lambda event: event["type"] == "result")
        shown = [event for event in self._events[start:] if event.get("subtype") != "hook_response"]
        return json.dumps(shown, ensure_ascii=False)

    def begin(self, prompt):
        self._send(type="user", message={"role": "user", "content": prompt})

    def answer(self, meanwhile=lambda: None, **decision):
        """Answer the next permission prompt. Needs `--permission-prompt-tool stdio`. Returns the question."""
        event = self.wait_for(lambda e: e.get("request", {}).get("subtype") == "can_use_tool")
        meanwhile()
        answer = {"updatedInput": event["request"]["input"], "message": "No.", **decision}
        response = {"subtype": "success", "request_id": event["request_id"], "response": answer}
        self._send(type="control_response", response=response)
        return event["request"]

    def control(self, subtype, **fields):
        """The host's response to a control request."""
        request_id = str(uuid.uuid4())
        self._send(type="control_request", request_id=request_id, request={"subtype": subtype, **fields})
        return self.wait_for(lambda e: e.get("response", {}).get("request_id") == request_id)["response"]

    def wait_for(self, is_wanted):
        for line in self._process.stdout:
            event = json.loads(line)
            self._events.append(event)
            if event.get("request", {}).get("subtype") == "elicitation":
                self._accept(event)
            if is_wanted(event):
                return event
        raise AssertionError(f"Claude Code ended early, after {self._events[-3:]}")

    def _accept(self, event):
        answer = {"action": "accept", "content": {"answer": "the user's answer"}}
        response = {"subtype": "success", "request_id": event["request_id"], "response": answer}
        self._send(type="control_response", response=response)

    def _send(self, **message):
        print(json.dumps(message), file=self._process.stdin, flush=True)


@contextmanager
def converse(claude, turns, *args, env=None):
    argv = [claude.binary, "-p", "--input-format", "stream-json", "--output-format", "stream-json"]
    argv += ["--verbose", "--include-hook-events", "--permission-mode", "default"]
    argv += ["--plugin-dir", claude.plugin] if claude.plugin else []
    with mock_api(turns) as (url, requests):
        process = subprocess.Popen(
            [*argv, *args],
            cwd=claude.project,
            env={**claude.environment(url), **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        watchdog = threading.Timer(_LONGEST_SESSION_SECONDS, process.kill)
        watchdog.start()
        try:
            yield Conversation(process, requests)
            process.communicate()
        finally:
            watchdog.cancel()
            process.kill()
            process.wait()
