"""Fire events through hooks/hooks.json as processes, the way Claude Code does."""

import json
import subprocess
import uuid
from dataclasses import dataclass

from support.environment import REPOSITORY, user_environment


def data_folder(home):
    """Where Claude Code keeps the data of a plugin that --plugin-dir loaded."""
    return home / ".claude/plugins/data/handrail-inline"


def registered_hooks(root):
    tables = (json.loads(path.read_text(encoding="utf-8"))["hooks"] for path in root.glob("hooks/*.json"))
    return {event: groups for table in tables for event, groups in table.items()}


def recorded(name):
    """A payload of tests/payloads/, such as "PreToolUse.Bash"."""
    return json.loads((REPOSITORY / f"tests/payloads/{name}.json").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Reply:
    status: int
    stdout: str
    stderr: str

    @property
    def body(self):
        return json.loads(self.stdout or "{}")

    @property
    def specific(self):
        return self.body.get("hookSpecificOutput", {})

    @property
    def notice(self):
        return self.body.get("systemMessage", "")

    @property
    def reason(self):
        return self.specific.get("permissionDecisionReason") or self.body.get("reason", "")

    @property
    def verdict(self):
        """deny, ask, pass, or error for a hook that crashed."""
        if self.status:
            return "deny" if self.status == 2 else "error"
        if self.body.get("decision") == "block" or self.body.get("continue") is False:
            return "deny"
        return self.specific.get("permissionDecision", "pass")


class Plugin:
    """One session's view of the plugin. `env` may be changed between events."""

    def __init__(self, home, project, root=REPOSITORY):
        self.home = home
        self.project = project
        self.root = root
        self.data = data_folder(home)
        self.session = str(uuid.uuid4())
        self.hooks = registered_hooks(root)
        self.env = {
            **user_environment(home),
            "CLAUDE_PLUGIN_ROOT": str(root),
            "CLAUDE_PLUGIN_DATA": str(self.data),
            "CLAUDE_PROJECT_DIR": str(project),
        }

    def start(self):
        return self.fire("SessionStart", source="startup")

    def fire(self, event, /, **fields):
        payload = {"permission_mode": "default", "hook_event_name": event, **self._context(), **fields}
        return self.send(event, json.dumps(payload).encode())

    def replay(self, name, /, **fields):
        """Fire a recorded payload, moved into this session and project."""
        payload = {**recorded(name), **self._context(), **fields}
        return self.fire(payload["hook_event_name"], **payload)

    def judge(self, command, **fields):
        """The reply to a Bash command. The command is data: it is never run."""
        return self.fire("PreToolUse", **_bash_call(command), **fields)

    def redact(self, output):
        """What the model would receive of a Bash command that printed `output`."""
        response = {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}
        reply = self.fire("PostToolUse", **_bash_call("./report"), tool_response=response)
        return reply.specific.get("updatedToolOutput", response)["stdout"]

    def display(self, delta, message="", index=0, final=True):
        """What the screen would show of one batch of assistant text."""
        ids = {"turn_id": self.session, "message_id": message or str(uuid.uuid4())}
        reply = self.fire("MessageDisplay", delta=delta, index=index, final=final, **ids)
        return reply.specific.get("displayContent", delta)

    def send(self, event, raw):
        """Give an event's hook these bytes, well-formed or not."""
        done = subprocess.run(
            self.argv(event), input=raw, cwd=self.project, env=self.env, capture_output=True, timeout=300
        )
        return Reply(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))

    def argv(self, event):
        [group] = self.hooks[event]
        [hook] = group["hooks"]
        return ["/bin/sh", "-c", hook["command"]]

    def imports(self, event, /, **fields):
        """The modules that the event's hook imports, when it has nothing to say."""
        python = (self.data / "interpreter").read_text().strip()
        launch = [self.root / "scripts/launch.py", self.data / "bytecode", "hook", event]
        program = (
            "import os, sys; del sys.argv[0]; __file__ = sys.argv[0];"
            "os._exit = lambda status: print(*sys.modules, file=sys.stderr); exec(open(__file__).read())"
        )
        done = subprocess.run(
            [python, "-I", "-S", "-c", program, *launch],
            input=json.dumps({**self._context(), **fields}),
            env=self.env,
            capture_output=True,
            text=True,
            check=True,
        )
        assert done.stdout == ""
        return set(done.stderr.split())

    def _context(self):
        transcript = self.home / f".claude/projects/project/{self.session}.jsonl"
        return {"session_id": self.session, "transcript_path": str(transcript), "cwd": str(self.project)}


def _bash_call(command):
    return {
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_use_id": f"toolu_{uuid.uuid4().hex}",
    }
