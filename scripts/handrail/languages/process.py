"""What the reader of a language may ask of the process that would run the script."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from handrail.effects.effect import Effect
    from handrail.effects.listings import Listing
    from handrail.effects.on_files import PathEffect
    from handrail.effects.source import Source


class Process(Protocol):
    """Every string may hold markers. Each `cwd` is absolute, or starts with a marker."""

    script: str  # its absolute path, or "" for inline code
    arguments: Sequence[str]
    cwd: str  # where it starts

    @property
    def history(self) -> PathEffect | None:
        """The changes so far, for the functions of effects/disk.py."""

    def variable(self, name: str) -> str:
        """UNSET if nothing has set it."""

    def input(self) -> str:
        """What is piped in."""

    def options(self, name: str) -> list[str]:
        """The values that the interpreter was given for one of its own options."""

    def source(self, cwd: str) -> Source:
        """The script itself, as the source of an effect in this folder."""

    def take(self, *effects: Effect) -> None: ...

    def attempt(self, *effects: Effect) -> None:
        """As `take`, but the script may also fail at a save, and end there."""

    def ignoring_failure(self, step: Callable[[], object]) -> None:
        """The script goes on even if this step fails."""

    def marker(self, listing: Listing) -> str: ...

    def glob(self, pattern: str, cwd: str) -> list[str]:
        """As bash would, without `globstar`. Nothing if no name matches."""

    def temporary_folder(self) -> str:
        """Makes a new one."""

    def run_shell(self, text: str, cwd: str, stdin: str = "") -> None: ...

    def run_program(self, argv: Sequence[str], cwd: str, stdin: str = "") -> None: ...

    def act_like(self, argv: Sequence[str], cwd: str) -> None:
        """A library does what this command would, as boto3 does for `aws`."""
