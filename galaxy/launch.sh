#!/bin/sh
# Runs the hdselect package that lies beside this file, and writes nothing there.
set -eu

# numba loads its cache as code, so only a folder that no one else can write to will do.
private() {
    (umask 077 && mkdir -p "$1") 2>/dev/null && [ -w "$1" ] &&
        [ -n "$(find -H "$1" -prune -user "$(id -u)" ! -perm -002 ! -perm -020)" ]
}

if [ -n "${HDSELECT_CACHE_DIR:-}" ] && private "$HDSELECT_CACHE_DIR"; then
    cache=$HDSELECT_CACHE_DIR
elif [ -d "${HOME:-}" ] && private "$HOME" && private "$HOME/.hdselect-cache"; then
    cache=$HOME/.hdselect-cache
else
    cache=$PWD/cache
fi
export NUMBA_CACHE_DIR="$cache/numba" MPLCONFIGDIR="$cache/matplotlib"

# These libraries would otherwise start a thread for every core of the node.
slots=${GALAXY_SLOTS:-1}
export OMP_NUM_THREADS="$slots" OPENBLAS_NUM_THREADS="$slots" POLARS_MAX_THREADS="$slots"

# -B: no bytecode in the installation. -s, -P: no modules from the home or the job's folder.
PYTHONPATH=$(dirname "$0") PYTHONUTF8=1 exec python -B -s -P -m hdselect "$@"
