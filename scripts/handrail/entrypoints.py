"""What scripts/launch.py can start. Each imports only its own code."""

import sys


def main(entrypoint: str, *arguments: str) -> None:
    if entrypoint == "command_line":
        from handrail import cli

        sys.argv = ["handrail", *arguments]
        cli.main()
    elif entrypoint == "exit_trap":
        from handrail import failed_output

        failed_output.main(*arguments)
    elif entrypoint == "command_start":
        from handrail.host import bash_tool
        from handrail.runner import Hook

        Hook(bash_tool.starting_command(*arguments)).judge()
    elif entrypoint == "set_up":
        from handrail.install import steps

        steps.main(*arguments)
    else:
        from handrail import runner

        runner.main(*arguments)
