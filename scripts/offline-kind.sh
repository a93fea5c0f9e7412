#!/usr/bin/env bash
# Runs a command against a Docker engine of its own, which has no route out, and removes the
# engine afterwards. The command keeps this machine's network. See docs/kind.md.
set -euo pipefail

fail() {
	echo "offline-kind: $1" >&2
	exit "${2:-3}"
}

install_missing() {
	local need missing=()
	for need in dockerd:docker.io ip:iproute2 iptables:iptables mmdebstrap:mmdebstrap socat:socat; do
		command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
	done
	((${#missing[@]})) || return 0
	command -v apt-get >/dev/null || fail "install ${missing[*]} first"
	echo "offline-kind: installing ${missing[*]}" >&2
	# One unreachable source fails the update, although Debian's own lists arrived.
	apt-get -qq update >&2 || true
	DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}" >/dev/null
}

await_engine() {
	local deadline=$((SECONDS + 120))
	until docker ps >/dev/null 2>&1; do
		if ! kill -0 "$engine" 2>/dev/null || ((SECONDS > deadline)); then
			tail -n 10 "$state/engine.log" >&2
			fail "the engine did not start"
		fi
		sleep 0.2
	done
}

clean_up() {
	trap '' INT TERM HUP
	if [[ -n $command ]]; then
		# A Ctrl-C has reached the command too: let it clean up after itself.
		timeout 20 tail --pid="$command" --sleep-interval=0.1 -f /dev/null || kill "$command" 2>/dev/null || true
	fi
	if [[ -n $engine ]]; then
		# dockerd is the first process of its namespace, so every container and mount ends with it.
		pkill -KILL --parent "$engine" || kill -KILL "$engine" 2>/dev/null || true
		wait "$engine" 2>/dev/null || true
	fi
	find /sys/fs/cgroup -depth -type d -path "*/${state##*/}*" -delete 2>/dev/null || true
	rm -rf --one-file-system "$state"
}

(($#)) || fail "usage: $0 COMMAND..." 2
[[ $(uname) == Linux && $EUID == 0 ]] || fail "this needs root on Linux; with Docker or Podman, use --source release instead"
parts=$(dirname "$(realpath "$0")")/offline-kind
PATH=$PATH:/usr/sbin:/sbin
install_missing

# Not TMPDIR: the path of a socket must be short, and images do not belong in memory.
state=$(mktemp -d /var/tmp/offline-kind-XXXXXXXX)
engine='' command=''
trap clean_up EXIT
trap 'exit 130' INT
trap 'kill $command 2>/dev/null || true; exit 143' TERM HUP

# setsid keeps Ctrl-C from the engine; the death signal ends it if this script is killed.
OFFLINE_KIND_STATE=$state setsid setpriv --pdeathsig KILL unshare --mount --pid --kill-child \
	"$parts/engine.sh" </dev/null >"$state/engine.log" 2>&1 &
engine=$!

unset DOCKER_CONTEXT DOCKER_TLS_VERIFY DOCKER_CERT_PATH
export DOCKER_HOST=unix://$state/docker.sock DOCKER_CONFIG=$state/client KIND_EXPERIMENTAL_PROVIDER=docker
export KEDA_COMPAT_NODE_IMAGE_HOOK=$parts/node-image.sh
await_engine

# In the background, so that the traps run at once; the shell would then have it ignore Ctrl-C.
env --default-signal=INT,QUIT "$@" <&0 &
command=$!
wait "$command"
