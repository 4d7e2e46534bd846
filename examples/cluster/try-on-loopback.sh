#!/bin/bash
# Runs both recipes against an sshd and a Slurm of its own, on loopback, and checks that each gives
# the gradebook of a plain run. It needs root, and Debian's parallel, rsync, openssh-server,
# slurm-wlm and munge.
#
#   try-on-loopback.sh PATH_TO_HARNESS
set -euo pipefail
binary=$(realpath "${1:?give the path of the harness binary}")
recipes=$(dirname "$(realpath "$0")")
port=${FIRST_PORT:-28220}
work=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}" 2> /dev/null; wait; rm -rf "$work"' EXIT

start() {
    "$@" >> "$work/daemons.log" 2>&1 &
    daemons+=($!)
}

await() {
    for _ in $(seq 60); do
        if "$@" > /dev/null 2>&1; then return; fi
        sleep 0.5
    done
    cat "$work/daemons.log" >&2
    return 1
}

same_gradebook() {
    cmp whole/gradebook.csv grades/gradebook.csv
    echo "$1 gives the same gradebook"
    rm -r parts grades
}

mkdir -p "$work/course/class" "$work/slurm"
chmod 711 "$work"
cd "$work/course"
cp "$binary" harness
./harness init new-game-2
for nth in 1 2 3 4 5 6; do
    cp "$recipes/../new-game-2/right.py" "class/right$nth.py"
    cp "$recipes/../new-game-2/wrong.py" "class/wrong$nth.py"
done
./harness grade class --out whole

for key in host user; do ssh-keygen -q -t ed25519 -N '' -f "$work/$key"; done
mkdir -p /run/sshd
start /usr/sbin/sshd -De -f /dev/null -h "$work/host" -o "ListenAddress 127.0.0.1:$port" -o 'PidFile none' \
    -o "AuthorizedKeysFile $work/user.pub" -o 'StrictModes no' -o 'PasswordAuthentication no'
echo "[127.0.0.1]:$port $(cat "$work/host.pub")" > "$work/known"
login=(ssh -F /dev/null -p "$port" -i "$work/user" -o "UserKnownHostsFile=$work/known" 127.0.0.1)
await "${login[@]}" true
echo "${login[*]}" > "$work/logins"
PARALLEL_HOME=$work REMOTE_FOLDER=$work/remote "$recipes/parallel-ssh.sh" "$work/logins" class 3
same_gradebook "GNU parallel over ssh"

export SLURM_CONF=$work/slurm/slurm.conf
cat > "$SLURM_CONF" <<END
ClusterName=trial
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$((port + 1))
SlurmdPort=$((port + 2))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/slurm
SlurmdSpoolDir=$work/slurm
SlurmctldPidFile=$work/slurm/slurmctld.pid
SlurmdPidFile=$work/slurm/slurmd.pid
ProctrackType=proctrack/linuxproc
MpiDefault=none
NodeName=$(hostname -s) NodeAddr=127.0.0.1
PartitionName=all Nodes=ALL Default=YES
END
echo 'CgroupPlugin=cgroup/v1' > "$work/slurm/cgroup.conf"
mungekey --create --keyfile "$work/munge.key"
start munged --foreground --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed"
await munge --no-input --socket "$work/munge.socket"
start slurmctld -D
start slurmd -D
await sh -c 'sinfo --noheader --format %t | grep -x idle'
"$recipes/slurm.sh" class 3
same_gradebook "A Slurm job array"
