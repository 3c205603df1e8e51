"""What make's and just's recipes have in common."""


def recipe_command(line: str) -> str:
    """Without the signs before it. With `-`, the recipe goes on whatever its status."""
    command = line.lstrip("@-+ \t")
    ignores_failure = command and "-" in line[: -len(command)]
    return command.rstrip() + ("\ntrue" if ignores_failure else "")
