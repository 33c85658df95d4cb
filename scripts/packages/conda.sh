# Bash functions of install-packages for conda-forge. They are called as conditions, so `set -e`
# does not hold in them.
# shellcheck shell=bash disable=SC2154

# Their installers make each a function of the user's shell, and leave its path in a variable.
conda_tool() {
  local tool
  for tool in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    [[ $tool ]] && command -v "$tool" && return
  done
  return 1
}

# conda_install GROUP...: returns 1 if packages are missing and there is no tool. The tool's own
# configuration says where conda-forge is.
conda_install() {
  local tool wanted package missing=() action=install
  mapfile -t wanted < <(listed conda "$(uname -m)" "$@")
  for package in "${wanted[@]}"; do
    compgen -G "$conda_env/conda-meta/${package%%[=<>]*}-[0-9]*.json" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  tool=$(conda_tool) || return 1

  if [[ ! -d $conda_env/conda-meta ]]; then
    action=create
    # What CMake has found elsewhere would be mixed with these.
    [[ ! ${BUILD:-} ]] || rm -rf "$BUILD/CMakeCache.txt" "$BUILD/CMakeFiles"
  fi
  echo "Installing from conda-forge into $conda_env: ${missing[*]}"
  "$tool" $action --yes --quiet --prefix "$conda_env" --override-channels --channel conda-forge \
    "${wanted[@]}" >/dev/null || fail "${tool##*/} could not install them."
}
