#!/bin/sh
# Usage: launch.sh hook EVENT, or launch.sh ENTRYPOINT [ARGUMENTS...] for the others in scripts/handrail/entrypoints.py.
# This runs before every tool call, so the usual route uses shell builtins only, and hooks.json sources it.
case $0 in
*/launch.sh) hooks=${0%/*} ;;
*) hooks=$CLAUDE_PLUGIN_ROOT/hooks ;;
esac
entrypoint=$1
shift

python=
{ IFS= read -r python <"$CLAUDE_PLUGIN_DATA/interpreter"; } 2>/dev/null
case ${python##*/} in
*[Pp]y*) ;;
*) python= ;; # The record is damaged.
esac
bytecode=$CLAUDE_PLUGIN_DATA/bytecode
# A new session also finds out whether the recorded interpreter still works.
if [ ! -f "$python" ] || [ ! -x "$python" ] || [ "$1" = SessionStart ]; then
	. "$hooks/find-python.sh"
fi
exec "$python" -I -S "$hooks/../scripts/launch.py" "$bytecode" "$entrypoint" "$@"
