package engine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/input/installation"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// chartLacksJobWebhook holds the releases whose chart, unlike their manifest, registers no webhook for ScaledJobs.
const chartLacksJobWebhook matrix.Range = ">=2.14, <=2.18.0"

// settingsFor returns those of the KEDA that a subject is played with on a pair.
func (e *Engine) settingsFor(s *subject, pair matrix.Pair) matrix.Settings {
	settings := e.withOwn(s.ownKEDA)
	if s.isJobOfChart() && chartLacksJobWebhook.Contains(pair.KEDA.Version) {
		settings.NoWebhooks = true
	}
	return settings
}

func (s *subject) isJobOfChart() bool {
	if s.ownKEDA == nil || !s.ownKEDA.IsChart || s.unplayed != "" {
		return false
	}
	reference, _ := s.SubjectReference() // Each that is played has one.
	return reference.Kind == keda.ScaledJob
}

// withOwn returns the settings of the user's own KEDA, which may be nil, with the flags' in their place.
func (e *Engine) withOwn(own *installation.KEDA) matrix.Settings {
	if own == nil {
		return e.settings
	}
	merged := func(ofInput, given []string) []string {
		isOverridden := func(setting string, _ int) bool {
			return slices.ContainsFunc(given, func(other string) bool { return nameOf(other) == nameOf(setting) })
		}
		return append(lo.Reject(e.applicable(ofInput), isOverridden), given...)
	}
	settings := matrix.Settings{
		NoWebhooks:        own.Settings.NoWebhooks || e.settings.NoWebhooks,
		OperatorEnv:       merged(own.Settings.OperatorEnv, e.settings.OperatorEnv),
		OperatorFlags:     merged(own.Settings.OperatorFlags, e.settings.OperatorFlags),
		ScalableResources: lo.CoalesceSliceOrEmpty(e.settings.ScalableResources, own.Settings.ScalableResources),
	}
	return sortSettings(settings)
}

// applicable leaves out the input's settings that a testbed must choose itself, and those that hold a secret.
func (e *Engine) applicable(settings []string) []string {
	return lo.Filter(settings, func(setting string, _ int) bool {
		return cluster.WhyFixed(nameOf(setting), e.network) == "" && secretsIn(setting) == nil
	})
}

// shareOwnKEDA gives the subjects that are not played the KEDA of the first that is, so that their
// cells do not stand apart in a report.
func shareOwnKEDA(subjects []*subject) {
	first, exists := lo.Find(subjects, func(s *subject) bool { return s.unplayed == "" })
	for _, s := range subjects {
		if exists && s.unplayed != "" {
			s.ownKEDA = first.ownKEDA
		}
	}
}

// sayInstallations says how each KEDA that the input deploys differs from the one that it would otherwise be.
func (e *Engine) sayInstallations(in *Input, pairs []matrix.Pair) {
	var notices []string
	for _, own := range in.Installations {
		if settings := e.withOwn(own); settings.String() != e.settings.String() {
			notices = append(notices, own.Origin+" installs KEDA, so the objects that it serves are tried with "+
				recordedSettings(settings, pairs[0]).String()+" (--ignore-own-keda turns that off)")
		}
		if flags := lo.Without(e.applicable(own.DeploymentFlags), e.settings.OperatorFlags...); len(flags) > 0 {
			notices = append(notices, own.Origin+" gives KEDA flags that another release may not know; to apply them, add "+
				(&matrix.Settings{OperatorFlags: flags}).String())
		}
		isPinned := func(pair matrix.Pair) bool {
			return string(pair.KEDA.Version) == strings.TrimPrefix(own.PinnedVersion, "v")
		}
		switch {
		case own.PinnedVersion == "":
		case lo.EveryBy(pairs, isPinned):
			notices = append(notices, own.Origin+" pins KEDA to "+own.PinnedVersion+", so that is tried (choose another with --keda)")
		default:
			notices = append(notices, own.Origin+" pins KEDA to "+own.PinnedVersion+" with image.keda.tag; results for another release hold only once that is changed")
		}
	}
	for _, notice := range lo.Uniq(notices) {
		e.say("notice: %s", plaintext.Line(notice))
	}
}

// WithPinnedKEDA returns the pairs with the releases that the input pins, if the user has asked for
// that and the matrix has them. Otherwise it returns them as they are.
func (in *Input) WithPinnedKEDA(options Options, pairs []matrix.Pair) []matrix.Pair {
	pins := lo.Uniq(lo.Map(in.Installations, func(own *installation.KEDA, _ int) string { return own.PinnedVersion }))
	m, err := options.matrixOrBuiltIn()
	if !in.request.UsePinnedKEDA || len(pins) == 0 || slices.Contains(pins, "") || err != nil {
		return pairs
	}
	var pinned []matrix.Pair
	for _, pair := range pairs {
		for _, pin := range pins {
			// A tag such as main is no release, and must not be taken for the path of a checkout.
			if !releaseTag.MatchString(pin) {
				return pairs
			}
			chosen, err := m.Select(string(pair.Kubernetes.Minor), pin)
			if err != nil {
				return pairs
			}
			pinned = append(pinned, matrix.Pair{Kubernetes: pair.Kubernetes, KEDA: chosen[0].KEDA})
		}
	}
	return pinned
}

var releaseTag = regexp.MustCompile(`^v?\d+\.\d+\.\d+$`)
