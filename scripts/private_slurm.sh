#!/usr/bin/env bash
# Runs a command beside a private SLURM cluster of two virtual nodes: scripts/private_slurm.sh sbatch --wait JOB
# The cluster lives in namespaces of its own, with loopback as its only network. It ends with the command, or after
# LIMIT (default 20m). Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail

if [[ -z ${PRIVATE_SLURM:-} ]]; then
  ((EUID == 0)) || { echo "$0 must run as root" >&2 && exit 2; }
  PRIVATE_SLURM=$(mktemp --directory)
  export PRIVATE_SLURM
  trap 'rm -rf "$PRIVATE_SLURM"' EXIT
  status=0
  # When the first process of the namespace ends, the kernel ends all the others.
  timeout --foreground --signal=KILL "${LIMIT:-20m}" \
    unshare --net --pid --mount-proc --fork --kill-child bash "$0" "$@" || status=$?
  ((status == 0)) || tail -n 10 "$PRIVATE_SLURM"/{controller,n1,n2}.log >&2
  exit "$status"
fi

home=$PRIVATE_SLURM
chmod 755 "$home" # munged refuses a socket that its clients could not reach
mkdir "$home"/{state,n1,n2}
ip link set lo up
ip address add 127.0.0.2/8 dev lo # getaddrinfo wants an address besides 127.0.0.1

export SLURM_CONF=$home/slurm.conf
echo CgroupPlugin=cgroup/v1 >"$home/cgroup.conf"
cat >"$SLURM_CONF" <<EOF
ClusterName=private
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$home/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
MailProg=/bin/true
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/%n
TmpFS=$home/%n
SlurmctldPidFile=$home/controller.pid
SlurmdPidFile=$home/%n.pid
SlurmctldLogFile=$home/controller.log
SlurmdLogFile=$home/%n.log
NodeName=n[1-2] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[17001-17002] CPUs=8
PartitionName=all Nodes=ALL Default=YES
EOF

mungekey --create --keyfile="$home/munge.key"
munged --key-file="$home/munge.key" --socket="$home/munge.socket" --pid-file="$home/munge.pid" \
  --log-file="$home/munge.log" --seed-file="$home/munge.seed"
slurmctld
slurmd -N n1
slurmd -N n2

deadline=$((SECONDS + 60))
until [[ $(sinfo --noheader --states=idle --format=%D 2>/dev/null) == 2 ]]; do
  ((SECONDS < deadline)) || { echo "the nodes did not come up" >&2 && exit 3; }
  sleep 0.5
done

# The nodes share one machine: its memory is not theirs to share, and its cores are fewer than they claim.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive
"$@"
