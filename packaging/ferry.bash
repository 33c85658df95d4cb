# Bash completion for ferry. Commands and options come from `ferry --help`.
# shellcheck shell=bash
_ferry_options() {
  case $1 in
  cc | c++ | fc | flags) ferry --help | grep '^  --' ;;
  *) ferry --help | grep "^  $1 " ;;
  esac | grep -oP '[ [](\K--[a-z-]+=?|\K-o\b)' | sort -u
}

_ferry() {
  # Bash breaks words at '=', so the line itself tells which option is being given its value.
  local line=${COMP_LINE:0:COMP_POINT} prefix='' choices
  local word=${line##* } program command
  read -r program command _ <<<"${line% *}"
  [[ ${program##*/} != ferry-* ]] || command=${program##*ferry-}
  case $word in
  --for=*)
    word=${word#*=}
    [[ $word != *,* ]] || prefix=${word%,*},
    word=${word##*,}
    choices='cpu native sim sim64 sm_80 sm_89 sm_90 sm_100 sm_120 gfx90a gfx942 gfx1100'
    ;;
  --compiler=*)
    word=${word#*=}
    choices=$(compgen -c clang- | grep -xE 'clang-[0-9]+' | sort -u)
    ;;
  -*) choices="--help --version $(_ferry_options "$command")" ;;
  *) [[ $command ]] || choices=$(ferry --help | grep -oP '^  \K[a-z][a-z+]*(, [a-z+]+)*' | tr -d ,) ;;
  esac
  mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "${choices:-}" -- "$word")
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
}
complete -o default -F _ferry ferry ferry-cc ferry-c++ ferry-fc
