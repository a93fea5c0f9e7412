package build

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// signOfScaling says which of the files that were left out may hold or patch one of KEDA's objects.
type signOfScaling struct {
	sorts         []string
	name, content *regexp.Regexp
	why           string
	// isOfValues is set if the sign does not count once the user has named the values.
	isOfValues bool
}

var signsOfScaling = []signOfScaling{
	{
		sorts:      []string{files.UnnamedValues, files.WithoutObjects},
		name:       regexp.MustCompile(`(?i)values.*\.ya?ml$|^helmfile`),
		content:    regexp.MustCompile(`(?im)^[^#\n]*(\btriggers:|scaled(object|job)s?:|\bkeda:\s+enabled: *true)`),
		why:        "these values are about KEDA, and nothing in the input deploys them; check their chart with --values",
		isOfValues: true,
	},
	{
		sorts:   []string{files.OtherFormats},
		name:    regexp.MustCompile(`(?i)\.(j2|jinja2?|tpl|tmpl|gotmpl|tftpl|template|envsubst|erb|tf|cue|jsonnet|libsonnet)$`),
		content: regexp.MustCompile(`kind"? *[:=] *["']?Scaled(Object|Job)`),
		why:     "this file is another tool's, and makes a ScaledObject or a ScaledJob; pipe in what that tool makes of it",
	},
	{
		sorts:   []string{files.Hidden},
		name:    regexp.MustCompile(`(?i)helm|k8s|kubernetes|deploy|chart|manifest|argo|flux|gitops`),
		content: regexp.MustCompile(`kind"?: *["']?Scaled(Object|Job)`),
		why:     "it is hidden, and holds a ScaledObject or a ScaledJob; name it beside the other paths",
	},
}

// leftOutThatMayScale returns an empty bundle for each such file, so that no run passes without it.
func (r *builder) leftOutThatMayScale() (bundles []*Bundle) {
	for _, sign := range signsOfScaling {
		if sign.isOfValues && r.hasOwnValues() {
			continue
		}
		var paths []string
		for _, sort := range sign.sorts {
			paths = append(paths, r.LeftOut[sort]...)
		}
		slices.Sort(paths)
		for _, path := range slices.Compact(paths) {
			isNamed := slices.ContainsFunc(r.Paths, func(named string) bool {
				return slices.Contains(files.Upwards(files.Real(named)), files.Real(path))
			})
			if !isNamed && sign.name.MatchString(filepath.Base(path)) && anyFileMatches(path, sign.content) {
				b := r.newBundle(files.Plain, path, files.Real(path))
				b.giveUp(path+":1", true, "%s: %s", path, sign.why)
				bundles = append(bundles, b)
			}
		}
	}
	return bundles
}
