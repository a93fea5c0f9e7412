package build

import (
	"regexp"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build/kustomize"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/keda"
)

var (
	ofKEDAsMakers = regexp.MustCompile(`/kedacore/`)
	// ofInstaller matches the addresses at which programs publish their own manifests.
	ofInstaller = regexp.MustCompile(`(?i)\.ya?ml($|\?)|\bcrds?\b|install|operator|controller|/config/|/releases/`)
)

// noteOmission accounts for a part that a kustomization was built without.
func (b *Bundle) noteOmission(origin string, omitted kustomize.Omission) {
	if omitted.Chart == nil {
		b.Notice("%s: %s is not fetched or run, so what it deploys was not seen", b.Place, omitted.What)
		return
	}
	known := b.releaseOf(omitted)
	if omitted.Chart.Name == helm.KEDAChart {
		b.KEDACharts = append(b.KEDACharts, KEDAChart{Origin: origin, Namespace: omitted.Chart.Namespace, Values: known.MergedValues(), Bundle: b})
	} else {
		b.Notice("%s: %s is not rendered, so what it deploys was not seen", b.Place, omitted.What)
	}
}

// releaseOf returns the values of an entry of helmCharts, as far as they can be read.
func (b *Bundle) releaseOf(omitted kustomize.Omission) (known helm.Release) {
	for _, file := range omitted.Chart.AdditionalValuesFiles {
		if content, err := files.Read(file); err == nil {
			b.uses[file] = true
			known.Values = append(known.Values, helm.Values{Content: content})
		}
	}
	known.Values = append(known.Values, helm.Values{Content: []byte(keda.ValueOf(omitted.Chart.ValuesInline))})
	return known
}

// mayScaleIn reports whether an omitted part may hold one of KEDA's objects. isMentioned says whether
// the kustomization's own files name such an object, as a patch for one does.
func (b *Bundle) mayScaleIn(omitted kustomize.Omission, isMentioned bool) bool {
	isPatchedInVain := isMentioned && !b.holdsScalable()
	switch {
	case omitted.Chart != nil:
		hasValues := slices.ContainsFunc(b.releaseOf(omitted).Values, func(file helm.Values) bool { return yamlMentions(file.Content, mentionsKEDA) })
		return omitted.Chart.Name != helm.KEDAChart && (hasValues || isPatchedInVain)
	case omitted.Address == "":
		return isPatchedInVain
	case ofKEDAsMakers.MatchString(omitted.Address):
		return false
	}
	return isPatchedInVain || !ofInstaller.MatchString(omitted.Address) || mentionsKEDA.MatchString(omitted.Address)
}
