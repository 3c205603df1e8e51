# Sourced by the shell of each Bash command, after guards/secrets/exit_trap.py has defined __handrail_launch
# and __handrail_announced. A call of the Bash tool starts no process here, unless it fails or was asked about.

# The copy of descriptor 1 still leads to the host's file after `exec >file`. Only a regular file is
# copied: a background process would keep a pipe open. eval hides each shell's syntax from the other.
__handrail_output= __handrail_then=
if [ ! -f /dev/fd/1 ] || [ -n "${__handrail_inside-}" ]; then
	:
elif [ -n "${BASH_VERSION-}" ]; then
	{ eval 'command exec 217>&1' && __handrail_output=217; } 2>/dev/null || :
elif [ -n "${ZSH_VERSION-}" ]; then
	{ eval 'exec {__handrail_output}>&1'; } 2>/dev/null || :
fi

if [ -n "$__handrail_output" ]; then
	__handrail_start=$PWD
	__handrail_text=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}

	# Whether this is the command that the file announces. That counts once.
	__handrail_is() {
		__handrail_call=
		{ IFS= read -r -d '' __handrail_call <"$1"; } 2>/dev/null || :
		case ${__handrail_call:+$__handrail_text} in
		?*"$__handrail_call"*) { true >|"$1"; } 2>/dev/null || : ;;
		*) return 1 ;;
		esac
	}

	# No hook runs after the user's yes, so undo's snapshot would lack what they did meanwhile.
	if __handrail_is "$__handrail_announced.asked"; then
		__handrail_launch command_start "$PWD" "$__handrail_text" </dev/null >/dev/null 2>&1 || :
	fi

	# PostToolUse redacts the success of the command that PreToolUse announced. No hook sees that of any
	# other: a skill's inline command, or the user's own !command.
	__handrail_left_to_hook=
	if __handrail_is "$__handrail_announced"; then __handrail_left_to_hook=0; fi

	# The shell keeps its exit status, since nothing here exits or fails. The redirection silences `set -x`.
	trap '{ case $? in "${__handrail_left_to_hook-}") ;; *)
		__handrail_launch exit_trap "${__handrail_start-}" "${__handrail_text-}" \
			>&"${__handrail_output-2}" </dev/null || : ;;
	esac; } 2>/dev/null' EXIT

	# A command that may replace the trap or the shell gets a subshell, for what follows Handrail's line.
	# Not if it signals or records its own process: there, $$ would name this shell instead.
	case $__handrail_text in
	*'"$__handrail_then"; fi'*" && eval '"*) __handrail_rest=${__handrail_text#*'"$__handrail_then"; fi'} ;;
	*) __handrail_rest= ;;
	esac
	case $__handrail_rest in
	*'$$'*) case $__handrail_rest in *kill* | *'exec '*) __handrail_rest= ;; esac ;;
	esac
	case $__handrail_rest in
	*'trap '* | *'exec '* | *'source '* | *[[:space:]\;\&\']'. '[!\&\|]*)
		__handrail_then='__handrail_inside=1; (eval "$__handrail_rest"); exit'
		;;
	esac
fi
