#!/bin/bash
# Starts a one-machine Slurm, submits every job script, and checks the results. It needs root and
# Debian's slurm-wlm and iproute2. Authentication is off, so it runs in namespaces of its own, where
# nothing outside can reach it and which end its daemons with it.
if [[ $$ != 1 || ${1:-} != --inside ]]; then
  exec unshare --net --pid --fork --kill-child --mount-proc "$BASH" "$0" --inside
fi
# shellcheck source=mpi_tests/cluster/common.sh
. "$(dirname "$0")/common.sh"
jobs=$source_dir/job_scripts

ip link set lo up
# With loopback alone, getaddrinfo denies that there is IPv4. Both ends of this cable are in here.
ip link add near type veth peer name far
ip address add 10.0.0.1/24 dev near
ip link set near up
ip link set far up
host=$(hostname -s)
mkdir state spool
export SLURM_CONF=$folder/slurm.conf
echo CgroupPlugin=cgroup/v1 >cgroup.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=500
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=4 RealMemory=4000
PartitionName=test Nodes=ALL Default=YES State=UP
END
slurmctld -D 2>slurmctld.log &
controller=$!
slurmd -D 2>slurmd.log &
node=$!
trap 'kill "$controller" "$node" || true; wait; rm -rf "$folder"' EXIT
node_is_idle() { [[ $(sinfo -h -o %T 2>/dev/null) == idle ]]; }
within 20 node_is_idle

queue_is_empty() { [[ -z $(squeue -h) ]]; }
field() { scontrol show job "$1" | grep -oP "\\b$2=\\K\\S+" | sort -u; }
field_is() { [[ $(field "$1" "$2") == "$3" ]]; }
completes() {
  within 300 queue_is_empty
  field_is "$1" JobState COMPLETED || fail "job $1 is $(field "$1" JobState)"
}
# restart JOB: waits until it is back in the queue, and spares it Slurm's two minutes there.
restart() {
  within 60 field_is "$1" JobState PENDING
  sleep 3 # The node refuses steps that start too soon after it ended the last launch.
  scontrol update "JobId=$1" StartTime=now
}

corrmatch generate --n 100 --degree 25 --rho 0.9 --out easy 2>generate.log
corrmatch generate --n 60 --degree 16 --rho 0 --out hard 2>generate.log

# One job takes its software from a stand-in for modules, and one from a folder that is laid out as
# a conda-forge environment is, which makes it use mpirun.
# shellcheck disable=SC2317
module() { echo "$*" >"$SLURM_SUBMIT_DIR/module.txt"; }
export -f module
declare -A site=([srun]="CORRMATCH_MODULES=gcc openmpi" [mpirun]="CORRMATCH_CONDA_ENV=/usr")
for launcher in srun mpirun; do
  id=$(env "${site[$launcher]}" sbatch --parsable -n 2 "$jobs/match.sbatch" "$launcher" \
    easy/a.edges easy/b.edges --truth easy/truth.tsv)
  completes "$id"
  grep -q '"accuracy": 1.0' "$launcher/summary.json" || fail "$launcher: the match is wrong"
  grep -q '"ranks": 2' "$launcher/summary.json" || fail "$launcher: the ranks did not join"
  [[ -s $launcher/report.html ]] || fail "$launcher: there is no report"
  echo "ok: match.sbatch with $launcher"
done
[[ $(<module.txt) == "load gcc openmpi" ]] || fail "the modules were not loaded"

# A budget of at most eight seconds of one core, whatever the machine.
search=(hard/a.edges hard/b.edges --engine dense --threads 1)
corrmatch match "${search[@]}" --time-limit 8 -o whole.tsv --report whole.json --store whole.h5 2>whole.log
search+=(--candidates "$(stored whole.h5)")
id=$("$jobs/submit" --parsable -n 2 "$jobs/requeue.sbatch" long "${search[@]}" --checkpoint-seconds 0.2)
within 60 holds_more_than 0 long/run.h5
scancel --batch --signal=USR1 "$id" # What --signal=B:USR1 sends before the time limit.
restart "$id"
within 60 holds_more_than "$(stored long/run.h5)" long/run.h5
scontrol requeue "$id" # What pre-emption does.
restart "$id"
completes "$id"
field_is "$id" Restarts 2 || fail "the job did not restart twice"
[[ $(grep -c '^Resuming after' "corrmatch-$id.log") == 2 ]] || fail "the job did not continue its work"
cp long/match.tsv long.tsv
cp long/summary.json long.json
same_result long whole || fail "the requeued job's result differs from that of an unbroken run"
echo "ok: requeue.sbatch, warned once and pre-empted once"

id=$(sbatch --parsable -n 2 "$jobs/match.sbatch" broken hard/a.edges hard/b.edges --engine dense \
  --candidates 1000000000 --checkpoint-seconds 0.2)
within 60 holds_more_than 0 broken/run.h5
kill -KILL "$(scontrol listpids "$id" | awk '$5 == 1 { print $1; exit }')"
within 20 queue_is_empty
field_is "$id" JobState FAILED || fail "the job survived a rank"
holds_more_than 0 broken/run.h5 || fail "the store was lost"
echo "ok: a killed rank ends its job"

printf 'n = [40, 60]\ndegree = 15\nrho = [0, 0.95]\nrepetitions = 3\n[settings]\ncandidates = 2\n' >study.toml
array=$(sbatch --parsable -n 2 --array=0-2 "$jobs/study_array.sbatch" study study.toml)
id=$(sbatch --parsable -n 1 --dependency="afterany:$array" "$jobs/study_merge.sbatch" study study.toml)
completes "$id"
completes "$array"
grep -q 'Ran 0 trials, and the store has 12' "corrmatch-merge-$id.log" || fail "the parts left gaps"
corrmatch study study.toml --store alone.h5 --trials alone.csv >/dev/null 2>whole.log
diff <(cut -d, -f1-11 alone.csv) <(cut -d, -f1-11 study/trials.csv) || fail "the merged study differs"
echo "ok: study_array.sbatch and study_merge.sbatch"

completes "$(sbatch --parsable -n 3 "$jobs/strong_scaling.sbatch" strong 60 16 12)"
for ranks in 2 3; do same_result strong/ranks-1 "strong/ranks-$ranks" || fail "strong scaling differs"; done
completes "$(sbatch --parsable -n 3 "$jobs/weak_scaling.sbatch" weak 60 16 4)"
same_result strong/ranks-3 weak/ranks-3 || fail "weak scaling did not try 4 candidates a rank"
[[ -s strong/report.html && -s weak/report.html ]] || fail "there is no scaling report"
completes "$(sbatch --parsable -n 3 "$jobs/team_scaling.sbatch" team 3000 40 0.8)"
same_result team/ranks-1 team/ranks-3 || fail "a team changed the match"
echo "ok: the three scaling scripts"

# Jobs that cannot work are refused before their search.
refused() {
  within 60 queue_is_empty
  field_is "$1" ExitCode 2:0 || fail "job $1 was not refused"
  echo "ok: $(grep '^corrmatch:' "corrmatch-$1.log")"
}
corrmatch generate --n 6000 --degree 20 --rho 0.9 --out large 2>generate.log
refused "$(sbatch --parsable -n 2 --mem=200M "$jobs/match.sbatch" large large/{a,b}.edges --engine dense)"
refused "$(CORRMATCH_SRUN_MPI=none sbatch --parsable -n 2 "$jobs/match.sbatch" apart easy/{a,b}.edges)"
