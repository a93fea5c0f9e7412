#!/usr/bin/env bash
# docker-proxy, which also publishes the port on the loopback of the machine's own network.
# Connections go one way, into the engine.
set -euo pipefail

previous=''
for argument; do
	[[ $previous != -host-port ]] || port=$argument
	previous=$argument
done

# PID 1 is dockerd. Descriptors 3 and 4 are its line to docker-proxy.
export CONNECT="nsenter --net=/proc/1/ns/net socat STDIO TCP:127.0.0.1:$port,nodelay"
# shellcheck disable=SC2016 # socat's shell expands it, which spares quoting the colons and commas.
setpriv --pdeathsig KILL nsenter --net="$OFFLINE_KIND_STATE/host-network" \
	socat "TCP-LISTEN:$port,bind=127.0.0.1,reuseaddr,fork,nodelay,backlog=128" 'SYSTEM:exec $CONNECT,nofork' 3>&- 4>&- &
exec docker-proxy "$@"
