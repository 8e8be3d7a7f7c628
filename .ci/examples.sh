# Shared by the steps that run an example against its host.

# must_disagree COMMAND...: the command plants a mistake, and the example's check has to catch it.
must_disagree() {
  local output
  if output=$("$@" 2>&1) || ! grep -m 1 disagree <<<"$output"; then
    printf 'the check missed the mistake in: %s\n%s\n' "$*" "$output" >&2
    return 1
  fi
}

# use_local_mpi: one machine, so shared memory and loopback only.
use_local_mpi() {
  export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
  ((EUID != 0)) || export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
}
