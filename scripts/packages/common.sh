# Bash functions for install-packages and with-packages, which set `here` to their folder.
# shellcheck shell=bash disable=SC2154
conda_env=$(realpath -m "${CONDA_ENV:-$here/../build-conda}")

fail() {
  echo "$1" >&2
  exit 1
}

uses_conda() { [[ ${PACKAGES:-conda} == conda && -d $conda_env/conda-meta ]]; }

# listed SOURCE SYSTEM GROUP...: prints the packages. A second word confines one to that system.
listed() {
  local source=$1 system=$2 group
  shift 2
  for group; do
    [[ -f $here/packages/$source/$group.txt ]] || continue
    sed 's/#.*//' "$here/packages/$source/$group.txt" |
      awk -v here="$system" 'NF == 1 || $2 == here { print $1 }'
  done
}
