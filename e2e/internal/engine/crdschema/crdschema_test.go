package crdschema_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/engine/crdschema"
	"github.com/keda-compat/keda-compat/matrix"
)

const madeUp = `
{apiVersion: v1, kind: Namespace, metadata: {name: keda}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: scaledjobs.keda.sh}
spec:
  names: {kind: ScaledJob}
  versions:
    - {storage: false, schema: {openAPIV3Schema: {properties: {spec: {properties: {old: {type: string}}}}}}}
    - storage: true
      schema:
        openAPIV3Schema:
          properties:
            status: {type: object}
            spec:
              type: object
              required: [queues]
              x-kubernetes-validations: [{rule: self.a < self.b}]
              properties:
                queues: {type: array, minItems: 1, items: {type: string, enum: [x, z], default: x}}
                seconds: {type: integer, minimum: 0, maximum: 60}
                labels: {type: object, additionalProperties: {type: string, pattern: ^a}}
                free: {type: object, additionalProperties: true}
                jobTargetRef: {properties: {template: {type: object, properties: {spec: {type: object}}}}}
`

func saved(t *testing.T, manifest string) string {
	path := filepath.Join(t.TempDir(), "keda.yaml")
	require.NoError(t, os.WriteFile(path, []byte("---"+manifest), 0o644))
	return path
}

func TestEachFieldOfTheStoredSpecIsRecorded(t *testing.T) {
	schema, err := crdschema.Read(saved(t, madeUp))
	require.NoError(t, err)
	assert.Equal(t, matrix.Schema{
		"ScaledJob spec":                       {Type: "object", Rules: []string{"self.a < self.b"}},
		"ScaledJob spec.queues":                {Type: "array", Required: true, Min: new(1.0)},
		"ScaledJob spec.queues[]":              {Type: "string", Enum: []string{`"x"`, `"z"`}, Default: `"x"`},
		"ScaledJob spec.seconds":               {Type: "integer", Min: new(0.0), Max: new(60.0)},
		"ScaledJob spec.labels":                {Type: "object"},
		"ScaledJob spec.labels.*":              {Type: "string", Pattern: "^a"},
		"ScaledJob spec.free":                  {Type: "object"},
		"ScaledJob spec.free.*":                {},
		"ScaledJob spec.jobTargetRef":          {},
		"ScaledJob spec.jobTargetRef.template": {Type: "object"},
	}, schema)
}

func TestThePodTemplateIsReadOnRequest(t *testing.T) {
	schema, err := crdschema.ReadWithPodTemplate(saved(t, madeUp))
	require.NoError(t, err)
	assert.Equal(t, matrix.Field{Type: "object"}, schema["ScaledJob spec.jobTargetRef.template.spec"])
}

func TestABrokenCRDIsNamed(t *testing.T) {
	_, err := crdschema.Read(saved(t, "\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: odd}, spec: {versions: 1}}"))
	assert.ErrorContains(t, err, "the CRD odd")
}
