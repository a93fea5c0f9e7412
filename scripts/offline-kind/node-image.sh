#!/usr/bin/env bash
# Assembles a kind node image without a registry. The packages source calls it in a scratch
# directory, and caches each OUT under a hash of this file.
#
#   base OUT                          what all versions share
#   node OUT BASE VERSION BINDIR...   one version's root file system
#   load NODE REFERENCE               hand that to the engine, unless it has it
set -euo pipefail
umask 022

# debian DIR OPTION... bootstraps from the machine's own Debian mirror.
debian() {
	local dir=$1 mirror
	shift
	# shellcheck disable=SC2016 # apt expands it.
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
	# Its own mount namespace, so that a killed build leaves nothing mounted.
	TMPDIR=$PWD unshare --mount mmdebstrap --quiet --mode=root \
		--aptopt='Acquire::Check-Valid-Until "false"' --aptopt='APT::Sandbox::User "root"' --dpkgopt=force-unsafe-io \
		--dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' --dpkgopt='path-exclude=/usr/share/man/*' \
		"$@" bookworm "$dir" "deb ${mirror:-http://deb.debian.org/debian} bookworm main"
}

base() {
	local out=$1 kind
	kind=$(cd "$(dirname "$0")" && go mod download sigs.k8s.io/kind && go list -m -f '{{.Dir}}' sigs.k8s.io/kind)
	debian root --variant=minbase \
		--include=systemd,systemd-sysv,dbus,containerd,runc,containernetworking-plugins,iptables,conntrack,iproute2,ethtool,procps
	cp -r --no-preserve=mode "$kind/images/base/files/." root/
	chmod +x root/usr/local/bin/* root/kind/bin/*
	ln -s /usr/bin/containerd root/usr/local/bin/containerd
	rm -f root/etc/systemd/system/*.wants/* root/lib/systemd/system/{multi-user,timers}.target.wants/*
	pod_network
	ask_for_less
	unit import-images 'After=containerd.service' \
		'ctr --namespace k8s.io images import /kind/images.tar'
	chroot root systemctl --quiet enable containerd kubelet undo-mount-hacks import-images shield-sysctls
	chroot root systemctl --quiet mask systemd-binfmt systemd-sysctl systemd-modules-load systemd-pstore getty.target
	tar -C root -cf "$out/root.tar" .

	# The control plane's image needs a C library, sleep for the sandbox, and kube-proxy's tools.
	debian tools --variant=extract --include=busybox,iptables,conntrack
	for tool in {iptables,ip6tables}{,-save,-restore}; do
		ln -s xtables-nft-multi "tools/usr/sbin/$tool"
	done
	tar -C tools -cf "$out/tools.tar" .
}

# unit NAME ORDER COMMAND makes a service that runs once, before the kubelet.
unit() {
	cat >"root/etc/systemd/system/$1.service" <<-UNIT
		[Unit]
		$2
		Before=kubelet.service
		[Service]
		Type=oneshot
		RemainAfterExit=yes
		ExecStart=$3
		[Install]
		WantedBy=kubelet.service
	UNIT
}

# One node needs no network daemon. kind insists on applying two manifests.
pod_network() {
	mkdir -p root/etc/cni/net.d root/opt/cni root/kind/manifests root/etc/kubernetes/manifests
	ln -s /usr/lib/cni root/opt/cni/bin
	cat >root/etc/cni/net.d/10-pods.conflist <<-JSON
		{"cniVersion": "0.3.1", "name": "pods", "plugins": [{"type": "ptp", "ipMasq": false,
		"ipam": {"type": "host-local", "subnet": "10.244.0.0/24", "routes": [{"dst": "0.0.0.0/0"}]}}]}
	JSON
	# CoreDNS 1.8.4 watches EndpointSlices, which an older kubeadm does not allow it.
	cat >root/kind/manifests/default-cni.yaml <<-YAML
		apiVersion: rbac.authorization.k8s.io/v1
		kind: ClusterRole
		metadata: {name: coredns-endpointslices}
		rules: [{apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}]
		---
		apiVersion: rbac.authorization.k8s.io/v1
		kind: ClusterRoleBinding
		metadata: {name: coredns-endpointslices}
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: coredns-endpointslices}
		subjects: [{kind: ServiceAccount, namespace: kube-system, name: coredns}]
	YAML
	echo '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "kube-system", "name": "no-storage"}}' \
		>root/kind/manifests/default-storage.yaml
}

# The node runs without CAP_SYS_RESOURCE, and changes no kernel setting of the machine.
ask_for_less() {
	sed -i '/base_runtime_spec/d; s/restrict_oom_score_adj = false/restrict_oom_score_adj = true/' root/etc/containerd/config.toml
	sed -i '/OOMScoreAdjust/d; /modprobe/d' root/etc/systemd/system/containerd.service root/lib/systemd/system/dbus.service
	rm -f root/etc/sysctl.d/* root/usr/lib/sysctl.d/*
	cat >root/kind/bin/shield-sysctls <<-'SCRIPT'
		#!/bin/sh -e
		for name in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops kernel/keys/root_maxkeys kernel/keys/root_maxbytes; do
		test -e "/proc/sys/$name" || continue
		cat "/proc/sys/$name" >"/run/sysctl-${name##*/}"
		mount --bind "/run/sysctl-${name##*/}" "/proc/sys/$name"
		done
	SCRIPT
	chmod +x root/kind/bin/shield-sysctls
	unit shield-sysctls '' /kind/bin/shield-sysctls
	sed -i '/^\[Unit\]/a Requires=shield-sysctls.service' root/etc/systemd/system/kubelet.service
}

node() {
	local out=$1 base=$2 version=$3 names sandbox
	shift 3
	mkdir -p root tools/usr/local/bin images
	tar -C root -xf "$base/root.tar"
	tar -C tools -xf "$base/tools.tar"
	take root/usr/bin "kubeadm kubelet kubectl" "$@"
	take tools/usr/local/bin "kube-apiserver kube-controller-manager kube-scheduler kube-proxy etcd coredns" "$@"
	echo "v$version" >root/kind/version

	names=$(unshare --net root/usr/bin/kubeadm config images list --kubernetes-version "v$version")
	sandbox=$(grep /pause: <<<"$names")
	sed -i "s|sandbox_image = .*|sandbox_image = \"$sandbox\"|" root/etc/containerd/config.toml
	if dpkg --compare-versions "$version" lt 1.24; then
		sed -i 's/SystemdCgroup = true/SystemdCgroup = false/' root/etc/containerd/config.toml
	fi

	# All names share one layer. Only CoreDNS and the sandbox rely on an entrypoint.
	tar -C tools -cf images/layer.tar .
	layer=$(sha256sum <images/layer.tar)
	echo "[$(image plane '"coredns"' "$(grep -v /pause: <<<"$names")"),
		$(image sandbox '"busybox", "sleep", "inf"' "$sandbox")]" >images/manifest.json
	(cd images && tar -cf ../root/kind/images.tar -- *)
	tar -C root -cf "$out/node.tar" .
}

# take DESTINATION PROGRAMS BINDIR... copies each program from the directory that has it.
take() {
	local destination=$1 programs=$2 program
	shift 2
	for program in $programs; do
		cp -L "$(IFS=: && PATH="$*" command -v "$program")" "$destination/"
	done
}

# image NAME ENTRYPOINT TAGS writes an image's configuration, and prints its entry for the manifest.
image() {
	cat >"images/$1.json" <<-JSON
		{"os": "linux", "architecture": "$(dpkg --print-architecture)", "rootfs": {"type": "layers", "diff_ids": ["sha256:${layer%% *}"]},
		"config": {"Entrypoint": [$2], "Env": ["PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]}}
	JSON
	echo "{\"Config\": \"$1.json\", \"Layers\": [\"layer.tar\"], \"RepoTags\": [\"${3//$'\n'/\", \"}\"]}"
}

load() {
	exec {lock}<"$1" && flock "$lock"
	docker image inspect "$2" >/dev/null 2>&1 ||
		docker import --change 'ENTRYPOINT ["/usr/local/bin/entrypoint", "/sbin/init"]' \
			--change 'ENV container=docker' "$1/node.tar" "$2"
}

case ${1-} in
base | node | load) "$@" ;;
*) echo "usage: see the top of $0" >&2 && exit 2 ;;
esac
