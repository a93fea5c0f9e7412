// Package crdschema reduces the CRDs of a KEDA release to what they demand of each field.
package crdschema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/matrix"
)

// podTemplate is Kubernetes' own type, whose fields would outnumber KEDA's several times.
const podTemplate = "ScaledJob spec.jobTargetRef.template"

type definition struct {
	Spec struct {
		Names    struct{ Kind string }
		Versions []struct {
			Storage bool
			Schema  struct{ OpenAPIV3Schema property }
		}
	}
}

type property struct {
	Type, Pattern        string
	Required             []string
	Minimum, Maximum     *float64
	MinLength, MaxLength *float64
	MinItems, MaxItems   *float64
	Enum                 []json.RawMessage
	Default              json.RawMessage
	Rules                []struct{ Rule string } `json:"x-kubernetes-validations"`
	Properties           map[string]property
	Items                *property
	AdditionalProperties *mapValues
}

// mapValues is the schema of a map's values, which a CRD may also give as true or false.
type mapValues struct{ property }

func (v *mapValues) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return nil
	}
	return json.Unmarshal(text, &v.property)
}

// Read returns what results record, which is all but the fields of a Job's pod template.
func Read(manifest string) (matrix.Schema, error) {
	schema, err := ReadWithPodTemplate(manifest)
	maps.DeleteFunc(schema, func(path string, _ matrix.Field) bool { return strings.HasPrefix(path, podTemplate+".") })
	return schema, err
}

// ReadWithPodTemplate takes the manifest and not the installed CRDs, from which an old API server drops rules.
func ReadWithPodTemplate(manifest string) (matrix.Schema, error) {
	objects, err := kube.ReadManifest(manifest)
	if err != nil {
		return nil, err
	}
	schema := matrix.Schema{}
	for _, object := range objects {
		if object.GetKind() != "CustomResourceDefinition" {
			continue
		}
		var crd definition
		text, err := object.MarshalJSON()
		if err == nil {
			err = json.Unmarshal(text, &crd)
		}
		if err != nil {
			return nil, fmt.Errorf("the CRD %s: %w", object.GetName(), err)
		}
		for _, version := range crd.Spec.Versions {
			if root := version.Schema.OpenAPIV3Schema; version.Storage {
				add(schema, crd.Spec.Names.Kind+" spec", root.Properties["spec"], slices.Contains(root.Required, "spec"))
			}
		}
	}
	return schema, nil
}

func add(schema matrix.Schema, path string, p property, required bool) {
	field := matrix.Field{
		Type: p.Type, Required: required, Default: string(p.Default), Pattern: p.Pattern,
		Min: cmp.Or(p.Minimum, p.MinLength, p.MinItems), Max: cmp.Or(p.Maximum, p.MaxLength, p.MaxItems),
	}
	for _, value := range p.Enum {
		field.Enum = append(field.Enum, string(value))
	}
	for _, rule := range p.Rules {
		field.Rules = append(field.Rules, rule.Rule)
	}
	schema[path] = field
	for name, child := range p.Properties {
		add(schema, path+"."+name, child, slices.Contains(p.Required, name))
	}
	if p.Items != nil {
		add(schema, path+"[]", *p.Items, false)
	}
	if p.AdditionalProperties != nil {
		add(schema, path+".*", p.AdditionalProperties.property, false)
	}
}
