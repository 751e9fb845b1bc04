#!/usr/bin/env bash
# Runs the examples as the docs give them.
source .ci/tools.sh
need_packages curl jq gcc libc6-dev shellcheck
need_python examples mypy==2.5.0
mypy --strict --cache-dir target/mypy examples/lab_loop.py benches/*.py
shellcheck examples/*.sh

need_binary
hyperprobe=$PWD/target/debug/hyperprobe
start_server "$hyperprobe"
export HYPERPROBE_TOKEN=$HYPERPROBE_ADMIN_TOKEN

examples/walkthrough.sh | grep -Fx '(HCl & bleach)'
diff <(python examples/lab_loop.py | tail -n +2) <(printf '%s\n' 'HCl + bleach' 'luminol + peroxide + hemin')

"$hyperprobe" create examples/reagents.csv --name shelf --max-edge-size 3 --plate 96 --blanks H12
"$hyperprobe" worklist shelf --format echo --output "$scratch/picks.csv"
grep -q '^Source,.*,B3,.*"2,4-dinitrophenol"' "$scratch/picks.csv"

echo 'int main(void) { return 0; }' >"$scratch/empty.c"
cp examples/gcc_flags.txt "$scratch"
cd "$scratch" || exit
env -u HYPERPROBE_URL XDG_DATA_HOME="$scratch" \
    "$hyperprobe" run --items gcc_flags.txt --max-edge-size 2 --deterministic --seed 1 -- gcc empty.c -o /dev/null | tee conflicts.txt
grep -qFx '  -fsanitize=address + -fsanitize=thread' conflicts.txt
