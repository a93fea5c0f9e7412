package keda

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// These are the defaults of the HPA controller, in seconds.
const (
	HPAPeriod              = 15
	DownscaleStabilization = 300
)

// Behavior is an HPA's, with Kubernetes' defaults filled in.
type Behavior struct {
	ScaleUp   Rules `json:"scaleUp"`
	ScaleDown Rules `json:"scaleDown"`
}

// Rules are how fast an HPA may scale in one direction.
type Rules struct {
	StabilizationWindowSeconds *int     `json:"stabilizationWindowSeconds"`
	SelectPolicy               string   `json:"selectPolicy"`
	Policies                   []Policy `json:"policies"`
}

// Policy allows so many pods, or percent, in each period.
type Policy struct {
	Type          string `json:"type"`
	Value         int    `json:"value"`
	PeriodSeconds int    `json:"periodSeconds"`
}

// Behavior also reports whether the object has one. An HPA without any scales up by another rule
// than one with the defaults written out.
func (s Scalable) Behavior() (behavior Behavior, isGiven bool) {
	var given *Behavior
	_ = json.Unmarshal(s.Spec.Advanced.HorizontalPodAutoscalerConfig.Behavior, &given) // It is for the API server to refuse a wrong type.
	if given != nil {
		behavior = *given
	}
	behavior.ScaleUp.fillIn(0, Policy{"Pods", 4, HPAPeriod}, Policy{"Percent", 100, HPAPeriod})
	behavior.ScaleDown.fillIn(DownscaleStabilization, Policy{"Percent", 100, HPAPeriod})
	return behavior, given != nil
}

func (r *Rules) fillIn(window int, policies ...Policy) {
	r.StabilizationWindowSeconds = cmp.Or(r.StabilizationWindowSeconds, &window)
	r.SelectPolicy = cmp.Or(r.SelectPolicy, "Max")
	if len(r.Policies) == 0 {
		r.Policies = policies
	}
}

// LongestPeriod is that of the slowest policy, in seconds.
func (r Rules) LongestPeriod() (longest int) {
	for _, policy := range r.Policies {
		longest = max(longest, policy.PeriodSeconds)
	}
	return longest
}

// Timing words each setting that decides how fast the object scales, with its default if it is left
// out. So two objects differ here only if they would scale at another speed.
func (s Scalable) Timing() map[string]string {
	timing := map[string]string{}
	setSeconds := func(name string, seconds int) { timing[name] = fmt.Sprint(seconds, " s") }
	if s.PollsScale() {
		setSeconds("pollingInterval", int(s.PollingInterval().Seconds()))
	}
	if s.Kind == ScaledJob {
		return timing
	}
	if s.CanScaleToZero() {
		setSeconds("cooldownPeriod", int(s.CooldownPeriod().Seconds()))
		setSeconds("initialCooldownPeriod", s.Spec.InitialCooldownPeriod)
	}
	behavior, isGiven := s.Behavior()
	for direction, rules := range map[string]Rules{"scaleUp": behavior.ScaleUp, "scaleDown": behavior.ScaleDown} {
		setSeconds(direction+".stabilizationWindowSeconds", *rules.StabilizationWindowSeconds)
		timing[direction+".policies"] = rules.describePolicies()
	}
	if !isGiven {
		timing["scaleUp.policies"] = "those of an HPA without behavior"
	}
	return timing
}

func (r Rules) describePolicies() string {
	var texts []string
	for _, policy := range r.Policies {
		unit := " pods"
		if policy.Type == "Percent" {
			unit = "%"
		}
		texts = append(texts, fmt.Sprintf("%d%s in %d s", policy.Value, unit, policy.PeriodSeconds))
	}
	slices.Sort(texts)
	switch {
	case r.SelectPolicy == "Disabled":
		return "disabled"
	case len(texts) == 1:
		return texts[0]
	case r.SelectPolicy == "Min":
		return "the least of " + strings.Join(texts, " and ")
	}
	return "the most of " + strings.Join(texts, " and ")
}
