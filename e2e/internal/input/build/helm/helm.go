// Package helm renders a chart with the user's own helm, and keeps its values out of helm's errors.
package helm

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// Options are for every chart.
type Options struct {
	// Values and Set are as helm's flags of those names.
	Values, Set []string
	// Fetch lets helm download remote charts.
	Fetch bool
}

// Cluster is what templates are told of the cluster that they are installed on.
type Cluster struct {
	Version string
	// APIs holds group versions, and kinds as in "policy/v1/PodDisruptionBudget".
	APIs []string
}

// Release is one installation of a chart. The zero value is that of a plain `helm template`.
type Release struct {
	Name, Namespace string
	// Defaults, if set, takes the place of the chart's own values.yaml.
	Defaults []byte
	// Values are merged in their order. Assignments then change single values.
	Values      []Values
	Assignments []Assignment
	// SkipsSchema leaves the values unchecked by the chart's values.schema.json.
	SkipsSchema bool
}

// Values is YAML, with the name by which messages call it.
type Values struct {
	Name    string
	Content []byte
}

// Assignment sets one value, at a path in the syntax of helm's --set.
type Assignment struct {
	Path, Value string
	// IsText keeps a value such as "true" or "10" from becoming a switch or a number.
	IsText bool
	// IsSecret is set for a value that comes from a Secret.
	IsSecret bool
}

// typedValue matches what helm's --set takes for anything other than text.
var typedValue = regexp.MustCompile(`(?is)^(true|false|null|0|-?[1-9]\d*|\{.*\})$`)

// Charts often leave KEDA's objects out unless the cluster serves them.
var kedaAPIs = []string{
	"keda.sh/v1alpha1", "keda.sh/v1alpha1/ScaledObject", "keda.sh/v1alpha1/ScaledJob",
	"keda.sh/v1alpha1/TriggerAuthentication", "keda.sh/v1alpha1/ClusterTriggerAuthentication",
}

// Renderer renders charts with one set of options. Close it after the last one.
type Renderer struct {
	Options
	// given holds the files of Options.Values. They are read only once, since one may be a pipe.
	given []Values
	// scratch holds the charts that were fetched or put together. It is made when it is first needed.
	scratch string
	fetched map[Remote]fetched
}

// NewRenderer reads the files of values.
func NewRenderer(options Options, once *files.Once) (*Renderer, error) {
	r := &Renderer{Options: options, fetched: map[Remote]fetched{}}
	for _, file := range options.Values {
		content, err := once.Read(file)
		if err != nil {
			return nil, fmt.Errorf("--values %s: %w", file, err)
		}
		r.given = append(r.given, Values{Name: file, Content: content})
	}
	return r, nil
}

// Close removes the charts that were fetched.
func (r *Renderer) Close() error { return os.RemoveAll(r.scratch) }

func (r *Renderer) newDirectory() (dir string, err error) {
	if r.scratch == "" {
		r.scratch, err = os.MkdirTemp("", "keda-compat-charts-")
		if err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(r.scratch, "")
}

// Rendering is a chart's output.
type Rendering struct {
	Text []byte
	// Secrets are those of the values, in the forms in which Text may hold them.
	Secrets []string
	// Dependencies holds the directories of the local charts that went into it.
	Dependencies []string
}

// Template returns what `helm template` prints, unless that is more than limit bytes. An error quotes
// no value. dir is absolute, so that helm takes it for neither a flag nor a repository.
func (r *Renderer) Template(dir string, release Release, cluster Cluster, limit int64) (Rendering, error) {
	release.Values = slices.Concat(release.Values, r.given)
	known, err := r.valuesOf(dir, release)
	if err != nil {
		return Rendering{}, err
	}
	rendering := Rendering{Secrets: known.searchable()}
	dir, err = r.assemble(dir, release.Defaults, &rendering.Dependencies)
	if err != nil {
		return rendering, err
	}
	rendering.Text, err = r.templateCall(dir, release, cluster).run(limit, known.hide)
	return rendering, err
}

// valuesOf collects all that goes into a chart, and refuses a file that is broken.
func (r *Renderer) valuesOf(dir string, release Release) (values, error) {
	var known values
	defaults := release.Defaults
	if defaults == nil {
		// A chart need not have values of its own, and helm reports a file that cannot be read.
		defaults, _ = files.Read(filepath.Join(dir, valuesFile))
	}
	errs := []error{known.addFile(valuesFile, defaults)}
	// Of the chart's own values, only the secrets need hiding.
	known.all = nil
	for _, file := range release.Values {
		errs = append(errs, known.addFile(file.Name, file.Content))
	}
	for _, assignment := range release.Assignments {
		known.add(aroundLastKey.ReplaceAllString(assignment.Path, ""), assignment.Value)
		if assignment.IsSecret {
			known.secrets = append(known.secrets, assignment.Value)
		}
	}
	for _, argument := range r.Set {
		known.addSet(argument)
	}
	return known, cmp.Or(errs...)
}

// templateCall passes values through pipes, so that no secret reaches the disk or the list of processes.
func (r *Renderer) templateCall(dir string, release Release, cluster Cluster) *call {
	c := &call{args: []string{"template"}}
	// Without --namespace, the result would depend on the user's kubeconfig.
	c.add("--namespace="+cmp.Or(release.Namespace, "default"), "--skip-tests")
	c.add("--api-versions=" + strings.Join(slices.Concat(kedaAPIs, cluster.APIs), ","))
	if cluster.Version != "" {
		c.add("--kube-version=" + cluster.Version)
	}
	if release.SkipsSchema {
		c.add("--skip-schema-validation")
	}
	for _, file := range release.Values {
		c.add("--values=" + c.pipe(file.Content))
	}
	for _, assignment := range release.Assignments {
		isSetByUser := slices.ContainsFunc(r.Set, func(argument string) bool { return strings.Contains(","+argument, ","+assignment.Path+"=") })
		switch {
		case isSetByUser:
			// helm would let --set-file win over the user's --set.
		case !assignment.IsText && typedValue.MatchString(assignment.Value):
			c.add("--set=" + assignment.Path + "=" + assignment.Value)
		default:
			c.add("--set-file=" + assignment.Path + "=" + c.pipe([]byte(assignment.Value)))
		}
	}
	for _, argument := range r.Set {
		c.add("--set=" + argument)
	}
	c.add("--", cmp.Or(release.Name, "release-name"), dir)
	return c
}
