"""A process that writes each effect down as a line, but those that only say what text goes where."""

from handrail.effects.effect import Hazard, Send, Statement, Unread
from handrail.effects.listings import FoundFiles
from handrail.effects.markers import UNSET, show
from handrail.effects.on_files import Delete, Transfer
from handrail.effects.source import Source
from handrail.languages.readers import follow


class Recording:
    cwd = "/p"
    history = None

    def __init__(self, script, arguments):
        self.script = script
        self.arguments = arguments
        self.lines = []

    def _note(self, cwd, line, stdin=""):
        folder = "" if cwd == self.cwd else f" in {cwd}"
        self.lines.append(show(line + folder + (f" < {stdin.strip()}" if stdin else "")))

    def variable(self, name):
        return {"HOME": "/home/u", "D": "set"}.get(name, UNSET)

    def input(self):
        return ""

    def options(self, name):
        return []

    def source(self, cwd):
        source = Source("script", cwd)
        source.in_script = True
        return source

    def take(self, *effects):
        for effect in effects:
            if not isinstance(effect, Send) and not getattr(effect, "inserts", None):
                self._note(effect.cwd, _describe(effect))

    attempt = take

    def ignoring_failure(self, step):
        step()

    def marker(self, found):
        if not isinstance(found, FoundFiles):
            return ""
        tests = [word for term in found.expression.terms for word in term.words]
        return f"below({' '.join([*found.names, *tests])})"

    def glob(self, pattern, cwd):
        return [f"glob({pattern})"]

    def temporary_folder(self):
        return "/tmp/new"

    def run_shell(self, text, cwd, stdin=""):
        self._note(cwd, f"shell {text}", stdin)

    def run_program(self, argv, cwd, stdin=""):
        self._note(cwd, "run " + ",".join(argv), stdin)

    def act_like(self, argv, cwd):
        self._note(cwd, "like " + ",".join(argv))


def _describe(effect):
    if isinstance(effect, Statement):
        return f"{effect.language} {effect.code}"
    if isinstance(effect, (Hazard, Unread)):
        return effect.risk if isinstance(effect, Hazard) else "Unread"
    words = [type(effect).__name__, *effect.names]
    if isinstance(effect, Delete) and effect.recursive:
        words.append("recursively")
    return " ".join([*words, effect.to] if isinstance(effect, Transfer) else words)


def effects(language, code, script="", arguments=()):
    process = Recording(script, arguments)
    follow(language, code, process)
    return process.lines
