package build

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build/kustomize"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// These are Argo CD's kinds that deploy something.
const (
	application    = "Application"
	applicationSet = "ApplicationSet"
)

func (o *Object) isArgo(kind string) bool { return o.Kind == kind && o.Group() == "argoproj.io" }

// applicationSpec is the spec of an Argo CD Application.
type applicationSpec struct {
	Source      *argoSource
	Sources     []argoSource
	Destination struct{ Namespace string }
}

type argoSource struct {
	RepoURL, TargetRevision, Path, Chart string
	// Ref is the name by which other sources take files of values from this one.
	Ref       string
	Helm      argoHelm
	Kustomize argoKustomize
	Directory argoDirectory
	Plugin    json.RawMessage
}

type argoHelm struct {
	ReleaseName, Namespace, KubeVersion string
	APIVersions                         []string
	ValueFiles                          []string
	IgnoreMissingValueFiles             bool
	Values                              string
	ValuesObject                        json.RawMessage
	Parameters                          []argoParameter
	FileParameters                      []struct{ Name, Path string }
	SkipSchemaValidation                bool
}

type argoParameter struct {
	Name, Value string
	ForceString bool
}

type argoKustomize struct {
	NamePrefix, NameSuffix, Namespace string
	CommonAnnotations                 map[string]string
	Patches                           []types.Patch
	Components                        []string
	IgnoreMissingComponents           bool
}

// argoApplication is an Application in one round.
type argoApplication struct {
	round
	object *Object
	spec   applicationSpec
}

// ofApplication returns a bundle, or nil, for each of an Application's sources.
func (r round) ofApplication(o *Object) []*Bundle {
	var view struct{ Spec applicationSpec }
	o.Decode(&view)
	a := argoApplication{round: r, object: o, spec: view.Spec}
	// Argo CD ignores source if there are sources.
	if len(a.spec.Sources) == 0 && a.spec.Source != nil {
		a.spec.Sources = []argoSource{*a.spec.Source}
	}
	return lo.Map(a.spec.Sources, func(source argoSource, _ int) *Bundle { return a.ofSource(source) })
}

func (a argoApplication) ofSource(source argoSource) *Bundle {
	if source.Ref != "" && source.Path == "" && source.Chart == "" {
		return nil
	}
	found, isLocal := a.repository.find(a.object, source.RepoURL, source.Path)
	isRegistry := strings.HasPrefix(source.RepoURL, "oci://")
	switch {
	case source.Chart != "" || isRegistry || !isLocal && path.Base(source.Path) == helm.KEDAChart && strings.Contains(source.RepoURL, "kedacore/"):
		return a.ofChart(source, location{})
	case !isLocal:
		a.missOtherRepository(source)
		return nil
	case source.Plugin != nil:
		why := "a plugin of Argo CD makes its objects, and none is run; pipe in what that prints"
		a.object.unseen = append(a.object.unseen, unseen{why: why, mayScale: anyFileMatches(found.real, scalableName) || mentionsKEDA.Match(source.Plugin)})
		return nil
	case helm.ReadChart(found.real).Name != "":
		return a.ofChart(source, found)
	case files.KustomizationIn(found.real) != "":
		return a.ofKustomization(source.Kustomize, found.real)
	}
	return a.ofDirectory(source.Directory, found.real)
}

func (a argoApplication) missOtherRepository(source argoSource) {
	wanted := a.releaseOf(source, location{})
	wanted.Edits.Patches = source.Kustomize.Patches
	reader := a.newDeployed(a.object, files.Chart, "")
	known, _ := wanted.withValues(reader, "") // Those that cannot be read say nothing either way.
	a.object.missOtherRepository(wanted.mentionsKEDA(known))
}

func (a argoApplication) ofKustomization(options argoKustomize, dir string) *Bundle {
	edits := kustomize.Edits{
		TargetNamespace: options.Namespace, NamePrefix: options.NamePrefix, NameSuffix: options.NameSuffix,
		Patches: options.Patches, Components: options.Components, IgnoreMissingComponents: options.IgnoreMissingComponents,
		CommonMetadata: types.ObjectMeta{Annotations: options.CommonAnnotations},
	}
	b := a.newDeployed(a.object, files.Kustomization, dir)
	b.namespace = a.spec.Destination.Namespace
	return a.once(b, func() { a.build(b, kustomize.Target{Edits: edits}) }, edits)
}

// ofChart takes the zero location for a remote chart.
func (a argoApplication) ofChart(source argoSource, chart location) *Bundle {
	if a.reach == withoutCharts {
		return nil
	}
	return a.install(a.object, a.releaseOf(source, chart))
}

func (a argoApplication) releaseOf(source argoSource, chart location) release {
	options := source.Helm
	wanted := release{Dir: chart.real, Cluster: helm.Cluster{Version: options.KubeVersion, APIs: options.APIVersions}}
	if chart.real == "" {
		wanted.Remote = source.remote()
	}
	wanted.Name = cmp.Or(options.ReleaseName, a.object.Name)
	wanted.Namespace = cmp.Or(options.Namespace, a.spec.Destination.Namespace)
	wanted.SkipsSchema = options.SkipSchemaValidation
	for _, name := range options.ValueFiles {
		paths, isKnown := a.locate(name, chart)
		if !isKnown {
			wanted.Unknown = cmp.Or(wanted.Unknown, fmt.Sprintf("its values %s are not in this repository", name))
		}
		for _, path := range paths {
			wanted.ValueFiles = append(wanted.ValueFiles, valuesFile{Values: helm.Values{Name: name}, Path: path, IsOptional: options.IgnoreMissingValueFiles})
		}
	}
	// valuesObject replaces values, and is not merged with it.
	if options.ValuesObject != nil {
		wanted.ValueFiles = append(wanted.ValueFiles, inline("helm.valuesObject", options.ValuesObject))
	} else if options.Values != "" {
		wanted.ValueFiles = append(wanted.ValueFiles, inline("helm.values", []byte(options.Values)))
	}
	for _, parameter := range options.Parameters {
		wanted.Assignments = append(wanted.Assignments, helm.Assignment{Path: parameter.Name, Value: a.expand(parameter.Value), IsText: parameter.ForceString})
	}
	for _, parameter := range options.FileParameters {
		paths, _ := a.locate(parameter.Path, chart)
		content, err := files.Read(lo.FirstOrEmpty(slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })))
		if err != nil {
			wanted.Unknown = cmp.Or(wanted.Unknown, fmt.Sprintf("the file %s of its parameter %s: %v", parameter.Path, parameter.Name, err))
		}
		wanted.Assignments = append(wanted.Assignments, helm.Assignment{Path: parameter.Name, Value: string(content), IsText: true})
	}
	return wanted
}

func (s argoSource) remote() helm.Remote {
	chart := helm.Remote{Repository: s.RepoURL, Name: s.Chart, Version: s.TargetRevision}
	switch {
	case s.Chart == "" && strings.HasPrefix(s.RepoURL, "oci://"):
		chart.Repository, chart.Name = path.Split(s.RepoURL)
	case s.Chart == "":
		return helm.Remote{Name: s.Path}
	// Argo CD writes the address of a registry without its scheme.
	case !strings.Contains(s.RepoURL, "://"):
		chart.Repository = "oci://" + s.RepoURL
	}
	return chart
}

// locate returns the paths, as a valuesFile takes them, of a file that a source names. A pattern may give several.
func (a argoApplication) locate(name string, chart location) (paths []string, isKnown bool) {
	name = a.expand(name)
	ref, rest, _ := strings.Cut(name, "/")
	var file string
	switch {
	case strings.Contains(name, "://"):
		return nil, false
	case strings.HasPrefix(ref, "$"):
		source, _ := lo.Find(a.spec.Sources, func(s argoSource) bool { return "$"+s.Ref == ref })
		root, isLocal := a.repository.rootOf(a.object, source.RepoURL, rest)
		if source.Ref == "" || !isLocal {
			return nil, false
		}
		file = files.Within(root, rest)
	case chart.real == "":
		return []string{strings.TrimPrefix(path.Clean("/"+name), "/")}, true
	case ref == "":
		file = files.Within(chart.root, name)
	default:
		file = filepath.Join(chart.real, name)
	}
	if matches, _ := filepath.Glob(file); len(matches) > 0 {
		return matches, true
	}
	return []string{file}, true
}

// expand fills in the two variables of Argo CD's build environment that the input decides.
func (a argoApplication) expand(text string) string {
	if !strings.Contains(text, "ARGOCD_APP_NAME") {
		return text
	}
	known := map[string]string{"ARGOCD_APP_NAME": a.object.Name, "ARGOCD_APP_NAMESPACE": a.spec.Destination.Namespace}
	return os.Expand(text, func(name string) string { return lo.ValueOr(known, name, "$"+name) })
}
