package input

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReplicasInGitAreWarnedOfOnlyWhereTheyArePutBack(t *testing.T) {
	target := func(metadata, spec string) string {
		return join(scaledObject("name: web", "name: web", "{type: cron}"), object("apps/v1", "Deployment", "name: web"+metadata, "spec: {"+spec+"}"))
	}
	const ignored = "source: {path: apps}, ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}]"
	for _, test := range []struct{ deployer, manifests, tool string }{
		{flux("apps", "./apps", ""), target("", "replicas: 0"), "Flux"},
		{application("web", "source: {path: apps}"), target("", "replicas: 2"), "Argo CD"},
		{application("web", ignored), target("", "replicas: 2"), ""},
		{flux("apps", "./apps", ""), target("", "replicas: null"), ""},
		{flux("apps", "./apps", ""), target(", annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}", "replicas: 2"), ""},
		{"", target("", "replicas: 2"), ""},
	} {
		given := repository{"deploy.yaml": test.deployer, "apps/web.yaml": test.manifests}.read(t).Subjects()[0].Advice
		if test.tool == "" {
			assert.Empty(t, given, test)
		} else if assert.Len(t, given, 1, test) {
			assert.Contains(t, given[0].Text, test.tool)
		}
	}
}
