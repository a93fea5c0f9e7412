#!/usr/bin/env bash
# runc, asking for less: a privileged container cannot start on a machine that lacks CAP_SYS_RESOURCE.
set -euo pipefail

previous=''
for argument; do
	case $previous in
	--bundle) sed -i 's/"CAP_SYS_RESOURCE",//g' "$argument/config.json" ;;
	--process) sed -i 's/"CAP_SYS_RESOURCE",//g' "$argument" ;;
	esac
	previous=$argument
done
exec runc "$@"
