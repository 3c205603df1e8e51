"""Policy hooks for Claude Code. Every module is internal: see docs/architecture.md."""

__version__ = "0.3.0"
