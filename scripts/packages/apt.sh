# Bash functions of install-packages for Debian's packages. They are called as conditions, so
# `set -e` does not hold in them.
# shellcheck shell=bash disable=SC2034

# A cluster reports those who try sudo with a password and may not use it.
may_sudo() {
  command -v sudo >/dev/null && { [[ " $(id -nG) " == *" sudo "* ]] || sudo -n true 2>/dev/null; }
}

# Debian 12 has LLVM 22 only in its security suite, which a minimal system does not list. A mirror
# keeps that beside its main archive. Adds to `apt` the options that list it, for this run only.
add_security_suite() {
  local mirror
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' 'Origin: Debian' | head -n 1)
  [[ $mirror ]] || return 0
  mirror=${mirror%/}-security
  echo "Using Debian's security suite too, for this installation only"
  sources=$(mktemp -d)
  trap 'rm -rf "$sources"' EXIT
  cp -r /etc/apt/sources.list.d/. "$sources"
  echo "deb $mirror bookworm-security main" >"$sources/ferry-security.list"
  apt+=(-o Dir::Etc::SourceParts="$sources")
  "${as_root[@]}" "${apt[@]}" update -qq
}

apt_has() { "${apt[@]}" install --simulate "$@" &>/dev/null; }

# apt_install GROUP...: returns 1, with `complaint`, if this is not the way for this user and system.
apt_install() {
  local codename package missing=() as_root=() apt=(apt-get)
  complaint="there is no apt-get"
  command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 1
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  for package in $(listed debian "$codename" "$@"); do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  complaint="only root may install ${missing[*]}"
  if ((EUID != 0)); then
    may_sudo && sudo true || return 1
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  if [[ $codename == bookworm && $(apt-cache policy) != *bookworm-security* ]] && ! apt_has "${missing[@]}"; then
    add_security_suite
  fi
  complaint="the system's sources do not offer all of ${missing[*]}"
  if ! apt_has "${missing[@]}"; then
    echo "apt is not used: $complaint"
    return 1
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    "${apt[@]}" install -qq -y --no-install-recommends "${missing[@]}" >/dev/null ||
    fail "apt could not install them."
}
