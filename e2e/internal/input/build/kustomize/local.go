package kustomize

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
)

// remoteAddress covers all that the library hands to git or to its HTTP client.
var remoteAddress = regexp.MustCompile(`(?i)^(git::|https?:|[a-z][a-z0-9+.-]*://|[a-z][a-z0-9-]*@.*[:/]|github\.com[:/])`)

func isRemote(reference string) bool { return remoteAddress.MatchString(reference) }

var login = regexp.MustCompile(`//[^/]*@`)

// withoutSecrets hides the secrets first, so that a slash in a password does not end the login.
func withoutSecrets(address string) string {
	return login.ReplaceAllString(redact.Hide(address, redact.Passwords(address)), "//")
}

// keepLocal takes out of a kustomization what would only add remote objects. It refuses
// anything else that needs the network or a plugin, since that could change the local objects.
func (o *offline) keepLocal(dir string, k *types.Kustomization) error {
	for _, resource := range k.Resources {
		if isRemote(resource) {
			address := withoutSecrets(resource)
			o.omitted = append(o.omitted, Omission{What: "the remote base " + address, Address: address})
		}
	}
	k.Resources = slices.DeleteFunc(k.Resources, isRemote)
	for _, chart := range k.HelmCharts {
		chart.Namespace = cmp.Or(chart.Namespace, k.Namespace)
		valuesFiles := lo.Compact(append([]string{chart.ValuesFile}, chart.AdditionalValuesFiles...))
		chart.ValuesFile = ""
		chart.AdditionalValuesFiles = lo.Map(valuesFiles, func(file string, _ int) string { return resolve(dir, file).Real })
		o.omitted = append(o.omitted, Omission{What: fmt.Sprintf("the chart %q of helmCharts", chart.Name), Chart: &chart})
	}
	k.HelmCharts = nil
	if err := refuseRemote(referencesOf(k)); err != nil {
		return err
	}
	for _, resource := range slices.Concat(k.Resources, k.Components) {
		if err := resolve(dir, resource).Err; err != nil {
			return fmt.Errorf("%s: %w", resource, err)
		}
	}
	return o.keepBuiltIn(dir, k)
}

func refuseRemote(references []string) error {
	if i := slices.IndexFunc(references, isRemote); i >= 0 {
		return fmt.Errorf("%s is remote, and nothing is fetched", withoutSecrets(references[i]))
	}
	return nil
}

// keepBuiltIn leaves out generator plugins, which only add objects, and refuses any other plugin.
func (o *offline) keepBuiltIn(dir string, k *types.Kustomization) error {
	var generators []string
	for i, entry := range slices.Concat(k.Generators, k.Transformers, k.Validators) {
		isGenerator := i < len(k.Generators)
		plugin, err := o.pluginIn(dir, entry)
		switch {
		case err != nil:
			return err
		case plugin != "" && !isGenerator:
			return fmt.Errorf("%s is a plugin, and none is run", plugin)
		case plugin != "":
			o.omitted = append(o.omitted, Omission{What: "the generator plugin " + plugin})
		case isGenerator:
			generators = append(generators, entry)
		}
	}
	k.Generators = generators
	return nil
}

// pluginSettings are the fields by which a built-in generator or transformer names files.
type pluginSettings struct {
	types.TypeMeta `json:",inline"`
	Path           string   `json:"path"`
	TargetFilePath string   `json:"targetFilePath"`
	Paths          []string `json:"paths"`
	Files          []string `json:"files"`
	Envs           []string `json:"envs"`
	Env            string   `json:"env"`
	Replacements   []struct {
		Path string `json:"path"`
	} `json:"replacements"`
}

func (s pluginSettings) references() []string {
	references := slices.Concat([]string{s.Path, s.TargetFilePath, s.Env}, s.Paths, s.Envs)
	for _, file := range s.Files {
		references = append(references, withoutKey(file))
	}
	for _, replacement := range s.Replacements {
		references = append(references, replacement.Path)
	}
	return references
}

// pluginIn returns the kind of a plugin that an entry of generators, transformers or validators
// needs, or "" if all of it is built in.
func (o *offline) pluginIn(dir, entry string) (string, error) {
	objects, err := o.settingsIn(dir, entry)
	if err != nil {
		return "", err
	}
	for _, object := range objects {
		var settings pluginSettings
		err := yaml.Unmarshal(object.YAML, &settings)
		if settings.APIVersion != konfig.BuiltinPluginApiVersion {
			return cmp.Or(settings.Kind, "one of its entries"), nil
		}
		if err != nil {
			return "", fmt.Errorf("the settings of %s: %w", settings.Kind, err)
		}
		if err := refuseRemote(settings.references()); err != nil {
			return "", err
		}
	}
	return "", nil
}

// settingsIn reads an entry as the library will: as inline YAML, or else as a file.
func (o *offline) settingsIn(dir, entry string) ([]Object, error) {
	if objects, err := objectsIn([]byte(entry)); err == nil {
		return objects, nil
	}
	found := resolve(dir, entry)
	switch {
	case found.Err != nil:
		return nil, fmt.Errorf("%s: %w", strings.SplitN(entry, "\n", 2)[0], found.Err)
	case found.Info.IsDir():
		// The library would build the settings and use them at once, addresses and all.
		return nil, fmt.Errorf("%s is a directory of plugin settings, and only files of them are read", entry)
	}
	text, err := o.target.Read(found.Real)
	if err != nil {
		return nil, err
	}
	o.read = append(o.read, found.Real)
	return objectsIn(text)
}

func objectsIn(text []byte) ([]Object, error) {
	resources, err := provider.NewDefaultDepProvider().GetResourceFactory().SliceFromBytes(text)
	if err != nil {
		return nil, shorten(err)
	}
	objects := make([]Object, len(resources))
	for i, resource := range resources {
		objects[i].YAML, err = resource.AsYAML()
		if err != nil {
			return nil, shorten(err)
		}
	}
	return objects, nil
}
