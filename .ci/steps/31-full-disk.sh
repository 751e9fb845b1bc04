#!/usr/bin/env bash
# A stopped server on a disk that is really full: a small tmpfs, in a mount namespace of the step's own.
if [[ ${1:-} != inside ]]; then
    source .ci/tools.sh
    need_binary
    as_root=()
    ((EUID == 0)) || as_root=(--map-root-user)
    exec unshare "${as_root[@]}" --mount bash -euo pipefail "$0" inside
fi

hyperprobe=$PWD/target/debug/hyperprobe
scratch=$(mktemp -d)
trap 'umount --lazy "$scratch/disk"; rm -rf "$scratch"' EXIT
cd "$scratch" || exit
mkdir disk
mount -t tmpfs -o size=2m tmpfs disk
export HYPERPROBE_DATABASE_URL=sqlite://disk/lab.db HYPERPROBE_LISTEN=127.0.0.1:0

fill() { cat /dev/zero >>disk/filler 2>/dev/null || true; }
fails_for_space() { ! "$@" 2>error && grep -i 'no space' error; }
# Runs a subcommand against a server that lives just as long.
served() {
    coproc server { "$hyperprobe" serve --log error --until-input-ends; }
    local pid=$! input=${server[1]} greeting
    read -r greeting <&"${server[0]}"
    "$hyperprobe" "$@" --server "${greeting##* }"
    exec {input}>&-
    wait "$pid"
}

printf '%s\n' HCl bleach water >items
served create items --name kept --max-edge-size 2
fill
"$hyperprobe" backup elsewhere.db
fails_for_space "$hyperprobe" backup disk/beside.db
served status kept
fill
fails_for_space "$hyperprobe" serve --until-input-ends </dev/null

rm disk/filler
"$hyperprobe" restore elsewhere.db
served status kept
[[ -e disk/lab.db.reserve && -z $(find . -name '.tmp*' -o -name '*unfinished*') ]]
