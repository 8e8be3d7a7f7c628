# Shared by the steps that run an example against its host.

# must_disagree COMMAND...: the command plants a mistake, and the example's check has to catch it.
must_disagree() {
  local output
  if output=$("$@" 2>&1) || ! grep -m 1 disagree <<<"$output"; then
    printf 'the check missed the mistake in: %s\n%s\n' "$*" "$output" >&2
    return 1
  fi
}
