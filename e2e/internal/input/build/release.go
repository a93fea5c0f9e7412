package build

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build/kustomize"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// release is a chart with all that a deployer installs it with. Its fields are exported so that
// they count towards the key under which its bundle is kept.
type release struct {
	// Release lacks its Defaults and Values, which may lie in the chart.
	helm.Release
	// Dir is the directory of a chart in this repository. Any other is Remote.
	Dir    string
	Remote helm.Remote
	// DefaultFiles, if there are any, take the place of the chart's values.yaml.
	DefaultFiles, ValueFiles []valuesFile
	// Cluster adds to the pair's Kubernetes, or overrides its version.
	Cluster helm.Cluster
	Edits   kustomize.Edits
	// Unknown says why some of the values cannot be known, if so.
	Unknown string
	// Left holds the ${…} that stand in the values for want of a variable. It is nil unless Flux installs the chart.
	Left *[]string
}

// valuesFile is YAML that is given, or a file to read.
type valuesFile struct {
	helm.Values
	// Path is absolute, or else starts at the chart's directory. It is empty if the content is given.
	Path       string
	IsOptional bool
}

func inline(name string, content []byte) valuesFile {
	return valuesFile{Values: helm.Values{Name: name, Content: content}}
}

// KEDAChart is a release of KEDA's own chart.
type KEDAChart struct {
	Origin, Namespace string
	Values            *keda.Document
	Bundle            *Bundle
}

// mentionsKEDA matches the keys and values with which a chart or a patch is told to make KEDA's objects.
var mentionsKEDA = regexp.MustCompile(`(?i)(^|[^a-z])keda|scaled(object|job)|(^|[\s/.])triggers($|[:/\[])`)

// install returns the bundle of a release, or nil if the chart is remote and is not to be fetched.
func (r round) install(o *Object, wanted release) *Bundle {
	isKEDA := wanted.Remote.IsKEDA() || wanted.Dir != "" && helm.ReadChart(wanted.Dir).Name == helm.KEDAChart
	b := r.newDeployed(o, files.Chart, wanted.Dir)
	// One chart serves many environments, so a release lies where its deployer does.
	b.directories = o.Bundle.directories
	b.namespace = wanted.Namespace
	if wanted.Left != nil {
		b.variables = o.Bundle.variables
		b.variables.Left = wanted.Left
	}
	if wanted.Dir == "" && !isKEDA && !r.Helm.Fetch {
		// The files of values that could be read are accounted for by the release.
		known, _ := wanted.withValues(b, "")
		r.LeftOut.Forget(b.uses)
		why := fmt.Sprintf("its chart %q is remote; add --fetch-charts to let helm fetch it", wanted.Remote.Name)
		o.unseen = append(o.unseen, unseen{why: why, mayScale: wanted.mentionsKEDA(known)})
		return nil
	}
	return r.once(b, func() {
		if isKEDA {
			b.takeKEDA(wanted)
		} else {
			r.renderRelease(b, wanted)
		}
	}, o.Origin(), o.Name, wanted)
}

func (b *Bundle) takeKEDA(wanted release) {
	known, err := wanted.withValues(b, wanted.Dir)
	if known.Defaults == nil && wanted.Dir != "" {
		known.Defaults, _ = files.Read(filepath.Join(wanted.Dir, "values.yaml")) // A chart need not have any.
	}
	if err != nil {
		b.Notice("%s: some of KEDA's own values are not known, and so are not applied: %v", b.deployer.Origin(), err)
	}
	b.KEDACharts = []KEDAChart{{Origin: b.deployer.Origin(), Namespace: wanted.Namespace, Values: known.MergedValues(), Bundle: b}}
}

func (r *builder) renderRelease(b *Bundle, wanted release) {
	o := b.deployer
	dir := wanted.Dir
	var pullErr error
	if dir == "" {
		dir, pullErr = r.Helm.Pull(wanted.Remote)
	}
	known, valuesErr := wanted.withValues(b, dir)
	err := cmp.Or(pullErr, valuesErr)
	var outputs []output
	if err == nil {
		outputs, err = r.outputsOf(b, dir, known, wanted)
	}
	if err != nil {
		mayScale := wanted.mentionsKEDA(known) || dir != "" && r.mentionsScaling(dir)
		b.giveUp(o.Origin(), mayScale, "%s: the chart of the %s %q is not rendered: %v", o.Origin(), o.Kind, o.Name, err)
		return
	}
	for _, out := range outputs {
		if !r.addOutput(b, o.Origin(), out) {
			return
		}
	}
}

// outputsOf gives each object the deployer's place, since its values set one release apart from the next.
func (r *builder) outputsOf(b *Bundle, dir string, known helm.Release, wanted release) ([]output, error) {
	cluster := helm.Cluster{Version: cmp.Or(wanted.Cluster.Version, r.Cluster.Version), APIs: slices.Concat(r.Cluster.APIs, wanted.Cluster.APIs)}
	rendering, err := r.template(b, dir, known, cluster)
	if err != nil {
		return nil, err
	}
	objects := []kustomize.Object{{YAML: rendering.Text}}
	if len(wanted.Edits.Patches)+len(wanted.Edits.CommonMetadata.Annotations) > 0 {
		objects, err = kustomize.EditRendered(rendering.Text, wanted.Edits)
		if err != nil {
			return nil, fmt.Errorf("its postRenderers fail: %w", err)
		}
	}
	// A secret that a variable has put into the values is one wherever the chart puts it.
	secrets := lo.Uniq(slices.Concat(rendering.Secrets, lo.Flatten(lo.Values(r.Variables.Secrets))))
	lineOf := func(*document.Document) int { return b.deployer.Line() }
	return lo.Map(objects, func(object kustomize.Object, _ int) output {
		return output{text: object.YAML, file: b.deployer.File, lineOf: lineOf, secrets: secrets}
	}), nil
}

// withValues returns the release with all the values that can be read, and an error if some cannot.
// chartDir is empty if the chart is not there.
func (w release) withValues(b *Bundle, chartDir string) (helm.Release, error) {
	var errs []error
	if w.Unknown != "" {
		errs = append(errs, errors.New(w.Unknown))
	}
	read := func(file valuesFile, _ int) (helm.Values, bool) {
		values, err := file.read(b, chartDir)
		if !file.IsOptional || !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
		return values, err == nil
	}
	known := w.Release
	known.Values = lo.FilterMap(w.ValueFiles, read)
	if defaults := lo.FilterMap(w.DefaultFiles, read); len(defaults) > 0 {
		for _, file := range defaults {
			errs = append(errs, helm.CheckValues(file))
		}
		known.Defaults = helm.Merge(defaults)
	}
	return known, cmp.Or(errs...)
}

func (f valuesFile) read(b *Bundle, chartDir string) (helm.Values, error) {
	path := f.Path
	switch {
	case path == "":
		return f.Values, nil
	case filepath.IsAbs(path):
	case chartDir == "":
		return helm.Values{}, fmt.Errorf("its values %s are in the remote chart", f.Name)
	default:
		path = filepath.Join(chartDir, path)
	}
	content, err := files.Read(path)
	if err != nil {
		return helm.Values{}, fmt.Errorf("its values %s: %w", f.Name, err)
	}
	b.uses[files.Real(path)] = true
	return helm.Values{Name: f.Name, Content: content}, nil
}

// mentionsKEDA looks at the release's values and patches, and passes over their comments.
func (w release) mentionsKEDA(known helm.Release) bool {
	var texts []string
	for _, assignment := range known.Assignments {
		texts = append(texts, assignment.Path)
	}
	for _, patch := range w.Edits.Patches {
		texts = append(texts, patch.Patch, lo.FromPtr(patch.Target).Kind)
	}
	return mentionsKEDA.MatchString(strings.Join(texts, "\n")) ||
		slices.ContainsFunc(known.Values, func(file helm.Values) bool { return yamlMentions(file.Content, mentionsKEDA) })
}

// yamlMentions reports whether a key or a value matches. In a text that is no YAML, any part may.
func yamlMentions(text []byte, pattern *regexp.Regexp) (found bool) {
	err := new(document.Budget).Parse(files.UTF8(text), func(root *yaml.Node) error {
		found = found || document.Mentions(root, pattern)
		return nil
	})
	return found || err != nil && pattern.Match(text)
}
