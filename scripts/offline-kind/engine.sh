#!/usr/bin/env bash
# Becomes dockerd in a network namespace with no route out. It starts in new mount and PID namespaces.
set -euo pipefail
state=$OFFLINE_KIND_STATE
parts=$(dirname "$0")

if [[ ${1-} != inside ]]; then
	mount -t proc proc /proc
	touch "$state/host-network"
	mount --bind /proc/self/ns/net "$state/host-network"
	exec unshare --net "$0" inside
fi

# Hide the machine's own engine, and keep what this one writes off the machine.
for dir in /run /etc/docker /opt/containerd; do
	[[ ! -d $dir ]] || mount -t tmpfs tmpfs "$dir"
done
# kind mounts /lib/modules, and containerd makes /opt/containerd: each would be created if missing.
for dir in /lib/modules /opt/containerd; do
	[[ ! -d $dir ]] || continue
	parent=$(realpath "${dir%/*}")
	layers=$(mktemp -d "$state/overlay-XXXX")
	mkdir "$layers/upper" "$layers/work"
	mount -t overlay overlay -o "lowerdir=$parent,upperdir=$layers/upper,workdir=$layers/work" "$parent"
done

# Without a resolver that is not loopback, Docker falls back to public ones. Nothing listens here.
resolver=192.0.2.53
ip link set lo up
ip address add "$resolver/32" dev lo

exec dockerd --host "unix://$state/docker.sock" --data-root "$state/data" --exec-root /run/docker \
	--exec-opt native.cgroupdriver=cgroupfs --cgroup-parent "${state##*/}" --bridge none --dns "$resolver" \
	--add-runtime "modest=$parts/runtime.sh" --default-runtime modest --userland-proxy-path "$parts/publish-port.sh"
