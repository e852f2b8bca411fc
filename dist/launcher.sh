#!/bin/sh
# Starts the bundled runtime with the permissions of one entry point.
# The build adds a line for each route in src/host/permissions.ts. Only a symlink costs another process.
# shellcheck disable=SC2089,SC2090 # the quotes in $preload are JavaScript's
# shellcheck disable=SC2034 # the added lines use the V8 flags, $command and what is named for a grant

self=$0
case $self in */*) ;; *) self=./$self ;; esac
while [ -L "$self" ]; do
  link=$(command -p readlink "$self")
  case $link in /*) self=$link ;; *) self=${self%/*}/$link ;; esac
done
bundle=${self%/*}/..

state=${ACDSL_HOME:-$HOME/.claude/acdsl} preload=

# A comma ends a path in a permission flag, and nothing escapes it. So the runtime starts in such a
# folder, is granted ".", and goes back before the hook runs.
name_state_folder() {
  case $state in *,*) ;; *) return 0 ;; esac
  case $bundle in /*) ;; *) bundle=$PWD/$bundle ;; esac
  [ -d "$state" ] || command -p mkdir -p -- "$state" 2>/dev/null
  if CDPATH='' cd -P -- "$state" 2>/dev/null; then
    export ACDSL_HOME="$PWD" OLDPWD
    state=. preload='--preload=data:text/javascript,Deno.chdir(Deno.env.get("OLDPWD"))'
  else
    state=/dev/null
  fi
}

# Sets $named to the program $1 in the folder $2, or else in an absolute folder of PATH. One whose
# path has a comma goes by its name, which Deno looks up as it starts. The hook then restores PATH.
name_program() {
  folder=$2 unsearched=$PATH:
  [ -n "$folder" ] && [ -e "$folder/$1" ] || folder=
  while [ -z "$folder" ] && [ -n "$unsearched" ]; do
    folder=${unsearched%%:*} unsearched=${unsearched#*:}
    case $folder in /*) [ -f "$folder/$1" ] && [ -x "$folder/$1" ] && break ;; esac
    folder=
  done
  case $folder in
  "") named=/dev/null ;;
  *,*) export ACDSL_USER_PATH="${ACDSL_USER_PATH-$PATH}" PATH="$folder:$PATH" && named=$1 ;;
  *) named=$folder/$1 ;;
  esac
}

name_for_read() {
  name_state_folder
  name_program git && git=$named
}

# Rules need scratch files even where no state can be kept. Only the first run starts a process.
name_for_guard() {
  scratch=${TMPDIR:-/tmp}
  case $scratch in *,*) scratch=/dev/null ;; esac
  if [ -n "$ACDSL_HOME$HOME" ]; then
    [ -e "$state" ] || (umask 077 && command -p mkdir -p -- "$state") 2>/dev/null
    if [ -d "$state" ] && [ -w "$state" ]; then scratch=; fi
  fi
  name_for_read
  scratch=${scratch:-$state}
  name_program ast-grep "$bundle/libexec" && ast_grep=$named
  name_program step.sh "$bundle/lib" && step=$named
}

# Deno wipes a cache that another version wrote, so this one has its own. It holds compiled code, and
# so must be this user's. Only the first run starts a process to make it.
# shellcheck disable=SC3067 # every sh has -O
use_cache() {
  case $1 in /*) cache=$1/$2 ;; *) return 1 ;; esac
  if [ ! -d "$cache" ] && { [ -w "$1" ] || { [ ! -e "$1" ] && [ -w "${1%/*}" ]; }; }; then
    (umask 077 && command -p mkdir -p -- "$cache") 2>/dev/null
  fi
  [ ! -L "$cache" ] && [ -d "$cache" ] && [ -O "$cache" ] && [ -w "$cache" ]
}

# With nowhere to write, Deno keeps its cache in memory.
use_cache "${XDG_CACHE_HOME:-${HOME:+$HOME/.cache}}" acdsl/deno-@deno@ ||
  use_cache "${TMPDIR:-/tmp}" "acdsl-deno-@deno@-${USER:-$LOGNAME}" || cache=/dev/null/deno

# The program gives the user's DENO_DIR back to the programs that it starts.
start() {
  export ACDSL_USER_DENO_DIR="$DENO_DIR" ACDSL_DENO_DIR="$cache" DENO_DIR="$cache"
  DENO_NO_UPDATE_CHECK=1 DENO_NO_PACKAGE_JSON=1 exec "$bundle/libexec/deno" run \
    --quiet --no-prompt --no-config --no-lock --no-npm --no-remote ${preload:+"$preload"} "$@"
}

# Deno caches only the functions that V8 compiled up front. The rest it would compile on every call.
# With 8 MB for young objects, most hooks end before the first garbage collection.
eager=--v8-flags=--no-lazy,--min-semi-space-size=8
# They also end before machine code would pay, so V8 waits longer to make any. Commands have the same
# flags, since with others they would throw the hooks' copy of Deno's own code out of the cache.
eager=$eager,--invocation-count-for-feedback-allocation=200,--regexp-tier-up-ticks=100
# The first time that two of V8's threads want one lock, it sleeps for 3 ms to measure the clock. So a
# hook compiles on one thread. Cached code does not depend on these two flags.
solo=$eager,--no-concurrent-sparkplug,--no-concurrent-recompilation
# A replay holds little but makes much garbage, which V8 would let pile up to several times that.
frugal=--v8-flags=--max-semi-space-size=8,--heap-growing-percent=50

# Whether $1 is among the other arguments, alone or with a value after "=".
has() {
  wanted=$1
  shift
  for word; do
    case $word in "$wanted" | "$wanted"=*) return 0 ;; esac
  done
  return 1
}

case $1 in -root | --root) command=$3 ;; -root=* | --root=*) command=$2 ;; *) command=$1 ;; esac
