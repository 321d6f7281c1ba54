# Sourced by ./dev.

# Reads a command's output, and shows the lines that match the pattern, each with the elapsed
# time. On a terminal, each line replaces the one before it.
show_progress() { # PATTERN
  local line start=$SECONDS text width=79
  [[ ! -t 2 ]] || width=$(($(tput cols 2>/dev/null || echo 80) - 1))
  while read -r line; do
    [[ $line =~ $1 ]] || continue
    printf -v text '%3d:%02d  %s' $(((SECONDS - start) / 60)) $(((SECONDS - start) % 60)) "$line"
    if [[ -t 2 ]]; then printf '\r%s\e[K' "${text:0:width}"; else echo "$text"; fi >&2
  done
  [[ ! -t 2 ]] || printf '\r\e[K' >&2
}

# Runs a command, and shows the lines of its output that match the pattern. If the command fails,
# its whole output is shown.
with_progress() { # PATTERN COMMAND...
  local log status=0
  log=$(mktemp)
  "${@:2}" 2>&1 | tee "$log" | show_progress "$1" || status=$?
  ((status == 0)) || cat "$log" >&2
  rm "$log"
  return "$status"
}
