package document

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// The views in this file are lenient. A field of the wrong type is left empty, since it is for the
// API server to refuse it, and an object that cannot be converted is refused by Convert.

// JSON returns the object as kubectl would send it.
func (d *Document) JSON() ([]byte, error) {
	if d.json != nil {
		return d.json, nil
	}
	if sizeOf(d.node).values > MaxObjectValues {
		return nil, d.Errorf("%s %q holds more than the limit of %d values for one object", d.Kind, d.Name, MaxObjectValues)
	}
	text, err := yamlfile.JSON(d.node)
	if err != nil {
		// The library's message would quote the value.
		return nil, d.Errorf("%s %q holds a value that JSON cannot express, such as .inf, a list used as a key, or text after a !!tag; put the value in quotes", d.Kind, d.Name)
	}
	d.json = text
	return text, nil
}

// Decode fills a struct with as much of the object as fits.
func (d *Document) Decode(into any) {
	text, _ := d.JSON()
	_ = json.Unmarshal(text, into)
}

// Scalable returns the view of a ScaledObject or a ScaledJob. An HPA names its target in the same way.
func (d *Document) Scalable() keda.Scalable {
	if d.scalable == nil {
		text, _ := d.JSON()
		d.scalable = new(keda.ReadScalable(text))
		// An item of a typed list does not repeat its kind.
		d.scalable.Kind = d.Kind
	}
	return *d.scalable
}

// Authentication returns the view of a TriggerAuthentication or a ClusterTriggerAuthentication.
func (d *Document) Authentication() keda.Authentication {
	text, _ := d.JSON()
	return keda.ReadAuthentication(text)
}

// Pod returns the template of a workload's or a ScaledJob's pods, or nil if it has none.
func (d *Document) Pod() *keda.Pod {
	text, _ := d.JSON()
	return keda.ReadPod(d.Kind, text)
}

// DecodeYAML fills a value with as much of a text's first document as fits. A broken text fills nothing.
func DecodeYAML(text []byte, into any) {
	var first []byte
	_ = new(Budget).Parse(files.UTF8(text), func(root *yaml.Node) (err error) {
		if first == nil {
			first, err = yamlfile.JSON(root)
		}
		return err
	})
	_ = json.Unmarshal(first, into)
}
