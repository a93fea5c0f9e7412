package build

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// helmReleaseSpec is the spec of Flux's HelmRelease.
type helmReleaseSpec struct {
	Chart                        struct{ Spec fluxChart }
	ChartRef                     fluxReference
	ReleaseName, TargetNamespace string
	Values                       json.RawMessage
	ValuesFrom                   []valuesReference
	Install                      struct{ DisableSchemaValidation bool }
	CommonMetadata               types.ObjectMeta
	PostRenderers                []struct {
		Kustomize struct {
			Patches []types.Patch
			// Only the beta versions of the HelmRelease have these two.
			PatchesStrategicMerge []json.RawMessage
			PatchesJSON6902       []struct {
				Patch  json.RawMessage
				Target *types.Selector
			}
		}
	}
}

// fluxChart is the spec of a HelmChart, which a HelmRelease holds or refers to.
type fluxChart struct {
	Chart, Version           string
	SourceRef                fluxReference
	ValuesFile               string
	ValuesFiles              []string
	IgnoreMissingValuesFiles bool
}

type valuesReference struct {
	fluxReference
	ValuesKey, TargetPath string
	Optional              bool
}

const rancherGroup = "helm.cattle.io"

// isHelmRelease also holds for the HelmChart of k3s and RKE2, which installs a chart in the same way.
func (o *Object) isHelmRelease() bool {
	return o.Kind == "HelmRelease" || o.Kind == "HelmChart" && o.Group() == rancherGroup
}

func (r round) releaseOf(o *Object) release {
	if o.Group() == rancherGroup {
		return releaseOfRancher(o)
	}
	var view struct{ Spec helmReleaseSpec }
	o.Decode(&view)
	spec := view.Spec
	wanted := release{Left: new(o.Expressions())}
	wanted.Name = cmp.Or(spec.ReleaseName, fluxReleaseName(spec.TargetNamespace, o.Name))
	wanted.Namespace = cmp.Or(spec.TargetNamespace, o.Namespace)
	wanted.SkipsSchema = spec.Install.DisableSchemaValidation
	wanted.Edits.CommonMetadata = spec.CommonMetadata
	wanted.Edits.Patches = spec.patches()
	wanted.Unknown = unsetThatDecides(o)
	r.findChart(o, spec, &wanted)
	for _, ref := range spec.ValuesFrom {
		r.addValuesFrom(o, ref, &wanted)
	}
	if spec.Values != nil {
		wanted.ValueFiles = append(wanted.ValueFiles, inline("spec.values", spec.Values))
	}
	return wanted
}

// fluxReleaseName shortens a name that Helm would refuse, as Flux does.
func fluxReleaseName(targetNamespace, name string) string {
	const longest, hashLength = 53, 12
	if targetNamespace != "" {
		name = targetNamespace + "-" + name
	}
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%.*x", name[:longest-hashLength-1], hashLength/2, sha256.Sum256([]byte(name)))
}

func (s helmReleaseSpec) patches() (patches []types.Patch) {
	for _, renderer := range s.PostRenderers {
		patches = append(patches, renderer.Kustomize.Patches...)
		for _, patch := range renderer.Kustomize.PatchesStrategicMerge {
			patches = append(patches, types.Patch{Patch: string(patch)})
		}
		for _, patch := range renderer.Kustomize.PatchesJSON6902 {
			patches = append(patches, types.Patch{Patch: string(patch.Patch), Target: patch.Target})
		}
	}
	return patches
}

var scalingPath = regexp.MustCompile(`(?i)keda|scal(e|ing)|trigger|replica`)

// unsetThatDecides names a variable without a value among the values about scaling. A template may
// test such a value or take it for a number, and its output would then show no sign of the variable.
func unsetThatDecides(o *Object) string {
	for _, value := range o.Unset {
		if len(value.Names) > 0 && strings.HasPrefix(value.Path, "spec.values.") && scalingPath.MatchString(value.Path) {
			return fmt.Sprintf("there is no value for ${%s} (%s); add --var %[1]s=VALUE", value.Names[0], value.Origin)
		}
	}
	return ""
}

func (r round) findChart(o *Object, spec helmReleaseSpec, wanted *release) {
	chart := spec.Chart.Spec
	holder := o
	if ref := spec.ChartRef; ref.Name != "" {
		wanted.Remote.Name = ref.Name
		holder = lo.FirstOrEmpty(r.inv.referredTo(o, ref))
		switch {
		case holder == nil:
			return
		case ref.Kind == "OCIRepository":
			wanted.Remote = chartOfOCIRepository(holder)
			return
		}
		var view struct{ Spec fluxChart }
		holder.Decode(&view)
		chart = view.Spec
	}
	wanted.Remote = helm.Remote{Name: chart.Chart, Version: chart.Version}
	// A chart repository's files of values are in the chart. Any other source has them below its root.
	locate := func(file string) string { return strings.TrimPrefix(path.Clean("/"+file), "/") }
	address := r.inv.addressOf(holder, chart.SourceRef)
	if chart.SourceRef.Kind == "HelmRepository" {
		if repository := lo.FirstOrEmpty(r.inv.referredTo(holder, chart.SourceRef)); repository != nil {
			wanted.Remote.Repository = repository.Texts("spec")["url"]
		}
	} else if found, exists := r.repository.find(o, address, chart.Chart); exists && helm.ReadChart(found.real).Name != "" {
		wanted.Dir = found.real
		wanted.Remote = helm.Remote{}
		locate = func(file string) string { return files.Within(found.root, file) }
	}
	for _, file := range lo.Compact(append([]string{chart.ValuesFile}, chart.ValuesFiles...)) {
		wanted.DefaultFiles = append(wanted.DefaultFiles, valuesFile{Values: helm.Values{Name: file}, Path: locate(file), IsOptional: chart.IgnoreMissingValuesFiles})
	}
}

func chartOfOCIRepository(o *Object) helm.Remote {
	repository, name := path.Split(strings.TrimSuffix(o.Texts("spec")["url"], "/"))
	ref := o.Texts("spec", "ref")
	return helm.Remote{Repository: repository, Name: name, Version: cmp.Or(ref["semver"], ref["tag"])}
}

var (
	notInVariableName = regexp.MustCompile(`[^A-Z0-9]+`)
	quotedValue       = regexp.MustCompile(`(?s)^(".*"|'.*')$`)
)

func (r round) addValuesFrom(o *Object, ref valuesReference, wanted *release) {
	key := cmp.Or(ref.ValuesKey, "values.yaml")
	name := fmt.Sprintf("the key %q of %s %q", key, ref.Kind, ref.Name)
	versions := r.inv.referredTo(o, ref.fluxReference)
	source := lo.FirstOrEmpty(versions)
	isReadable := source != nil && slices.Contains(source.DataKeys(), key) && !source.HasUnknownValues() && !source.Has("sops") &&
		lo.EveryBy(versions, func(other *Object) bool { return other.Data(key) == source.Data(key) })
	isAbsent := source == nil && !r.inv.makesSecret(o, ref.Name) || source != nil && !slices.Contains(source.DataKeys(), key)
	if isReadable {
		*wanted.Left = append(*wanted.Left, source.Expressions()...)
	}
	switch {
	case isReadable && ref.TargetPath == "":
		wanted.ValueFiles = append(wanted.ValueFiles, inline(name, []byte(source.Data(key))))
	case isReadable:
		assignment := helm.Assignment{Path: ref.TargetPath, Value: source.Data(key), IsSecret: source.Kind == document.Secret}
		if quotedValue.MatchString(assignment.Value) {
			assignment.Value = strings.Trim(assignment.Value, `"'`)
			assignment.IsText = true
		}
		wanted.Assignments = append(wanted.Assignments, assignment)
	case isAbsent && ref.Optional:
	case ref.TargetPath == "":
		wanted.Unknown = cmp.Or(wanted.Unknown, "it takes values from "+name+", which cannot be read from the input; add that, decrypted")
	default:
		// One value is most often a password, which need not keep the rest from being tried. It stands
		// in the chart as a variable, so that it shows where it matters, and --var can give it.
		variable := "VALUE_" + notInVariableName.ReplaceAllString(strings.ToUpper(ref.Name+"_"+key), "_")
		assignment := helm.Assignment{Path: ref.TargetPath, Value: "${" + variable + "}"}
		if value, isGiven := r.Variables.Given[variable]; isGiven {
			r.Variables.Asked[variable] = true
			assignment = helm.Assignment{Path: ref.TargetPath, Value: value, IsSecret: ref.Kind == document.Secret}
		} else {
			*wanted.Left = append(*wanted.Left, assignment.Value)
		}
		wanted.Assignments = append(wanted.Assignments, assignment)
	}
}

func releaseOfRancher(o *Object) release {
	spec := o.Texts("spec")
	wanted := release{Left: new(o.Expressions()), Remote: helm.Remote{Repository: spec["repo"], Name: spec["chart"], Version: spec["version"]}}
	if strings.HasPrefix(spec["chart"], "oci://") {
		wanted.Remote.Repository, wanted.Remote.Name = path.Split(spec["chart"])
	}
	wanted.Name = o.Name
	wanted.Namespace = cmp.Or(spec["targetNamespace"], o.Namespace)
	wanted.ValueFiles = []valuesFile{inline("spec.valuesContent", []byte(spec["valuesContent"]))}
	set := o.Texts("spec", "set")
	for _, key := range slices.Sorted(maps.Keys(set)) {
		wanted.Assignments = append(wanted.Assignments, helm.Assignment{Path: key, Value: set[key]})
	}
	return wanted
}
