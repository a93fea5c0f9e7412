package vary

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// A batch holds three sorts of case: new variations, cases derived from earlier ones, and cases under load.
	variedPerBatch   = 70
	followingInBatch = 50
	loadedInBatch    = 10
	// extremesInBatch come on top of the other cases under load.
	extremesInBatch = 7
	// Only some batches have cases under load, which take as long as all the rest together. Still
	// fewer have a restart, during which no other case can run.
	loadEvery    = 2
	restartEvery = 6
	// editEvery spaces out the edits that correct a failure. Each waits through ten of the operator's retries.
	editEvery = 3
	// maxWaiting bounds the cases that wait for a later batch.
	maxWaiting = 300
)

// Starts are the sound objects.
type Starts struct {
	// These come from ForEachTrigger, FromScenarios and OnMetricServer.
	Triggers, Scenarios, OnMetricServer []Case
	// Own are the user's. They get half of the cases.
	Own []Case
}

// Generator gives cases, batch by batch.
type Generator struct {
	releases Releases
	// turns holds each rotation as often as it gets a turn in one round.
	turns []*rotation
	turn  int
	// scaling varies the objects that come with counts, and extremes their metrics. Both are nil if
	// replicas are not compared.
	scaling, extremes *rotation
	random            *rand.Rand
	batches           int

	tried      map[ID]bool
	signatures map[uint64]bool
	// following waits for a later batch, and is derived from cases that gave something new.
	following []Case
	// fine holds cases that worked, which may later go under load or through a restart.
	fine []Case
}

// NewGenerator makes cases under load only if there are several pairs, whose replicas can be compared.
func NewGenerator(seed uint64, releases Releases, starts Starts, pairs []matrix.Pair) *Generator {
	g := &Generator{releases: releases, random: rand.New(rand.NewPCG(seed, 0)), tried: map[ID]bool{}, signatures: map[uint64]bool{}}
	stream := uint64(0)
	rotate := func(variations []*variation) *rotation {
		stream++
		return newRotation(variations, rand.New(rand.NewPCG(seed, stream)))
	}
	addTurns := func(all, withParameters, withJobSpec []Case) {
		fields := append(fieldVariations(releases, all, false), pauseVariations(all)...)
		triggerFields := fieldVariations(releases, all, true)
		parameters := parameterVariations(releases, withParameters)
		f := rotate(fields)
		t := rotate(triggerFields)
		p := rotate(parameters)
		second := rotate(secondTriggerVariations(withParameters, starts.Triggers))
		histories := rotate(historyVariations(all, slices.Concat(fields, fields, triggerFields, parameters)))
		g.turns = append(g.turns, p, f, p, t, p, second, f, p, histories, p)
		g.turns = append(g.turns, slices.Repeat([]*rotation{rotate(jobSpecVariations(releases, withJobSpec))}, jobSpecTurns(pairs))...)
	}
	addTurns(slices.Concat(starts.Triggers, where(starts.Scenarios, func(c Case) bool { return !c.HasCounts() })), starts.Triggers, starts.OnMetricServer)
	if starts.Own != nil {
		addTurns(starts.Own, starts.Own, starts.Own)
	}
	if len(pairs) > 1 {
		loaded := where(starts.Scenarios, Case.HasCounts)
		// Few objects with a slip get as far as scaling, so only valid values go under load.
		g.scaling = rotate(withoutSlips(slices.Concat(fieldVariations(releases, loaded, false), fieldVariations(releases, loaded, true))))
		g.extremes = rotate(extremeVariations(slices.Concat(starts.OnMetricServer, loaded)))
	}
	g.following = slices.Concat(starts.Own, starts.Triggers)
	return g
}

// jobSpecTurns is how many turns a Job's spec gets beside the ten of all else. KEDA only passes it on,
// so it tells versions of Kubernetes apart, and hardly those of KEDA.
func jobSpecTurns(pairs []matrix.Pair) int {
	switch {
	case lo.EveryBy(pairs, func(pair matrix.Pair) bool { return pair.Kubernetes.Minor == pairs[0].Kubernetes.Minor }):
		return 1
	case lo.EveryBy(pairs, func(pair matrix.Pair) bool { return pair.KEDA.Version == pairs[0].KEDA.Version }):
		return 10
	}
	return 3
}

// Next returns cases that have not come before. It returns none once there are no more.
func (g *Generator) Next() (batch []Case) {
	g.batches++
	add := func(c Case) bool {
		id := c.ID()
		isNew := !g.tried[id] && c.IsPlayable()
		if isNew {
			g.tried[id] = true
			batch = append(batch, c)
		}
		return isNew
	}
	for added := 0; added < followingInBatch && len(g.following) > 0; g.following = g.following[1:] {
		if add(g.following[0]) {
			added++
		}
	}
	fill(variedPerBatch, func() bool {
		g.turn++
		c, exists := g.turns[g.turn%len(g.turns)].next()
		return exists && add(c)
	})
	shuffle(g.fine, g.random)
	if g.batches%restartEvery == 0 && len(g.fine) > 0 {
		add(g.fine[0].restarted())
	}
	if g.scaling != nil && g.batches%loadEvery == 0 {
		g.addLoaded(add)
	}
	g.fine = g.fine[:min(len(g.fine), variedPerBatch)]
	return batch
}

func (g *Generator) addLoaded(add func(Case) bool) {
	const ofScenarios = loadedInBatch / 3
	fill(ofScenarios, func() bool {
		c, exists := g.scaling.next()
		return exists && add(c)
	})
	fill(extremesInBatch, func() bool {
		c, exists := g.extremes.next()
		return exists && add(c)
	})
	// A number or a switch is likelier than a name to change the replicas.
	slices.SortStableFunc(g.fine, func(a, b Case) int { return a.change.distanceFromScaling() - b.change.distanceFromScaling() })
	fill(loadedInBatch-ofScenarios, func() bool {
		if len(g.fine) == 0 {
			return false
		}
		c, possible := g.fine[0].underLoad()
		g.fine = g.fine[1:]
		return possible && add(c)
	})
}

func (c change) distanceFromScaling() int {
	switch {
	case c.path == nil:
		return 1
	case isTimer(c.path):
		return 3
	case !slices.Contains(c.path, "metadata") || namesNumber.MatchString(c.path.Last()) || strings.HasPrefix(c.path.Last(), "scale"):
		return 0
	}
	return 2
}

// fill calls add until it has succeeded count times. After many failures there is nothing left to try.
func fill(count int, add func() bool) {
	for tries := 0; count > 0 && tries < 100*variedPerBatch; tries++ {
		if add() {
			count--
		}
	}
}

// Result is what steering needs to know of a case.
type Result struct {
	// Signature is equal for cases that the pairs treated alike.
	Signature string
	// Each of these holds on some pair. Fails is for an object that was admitted.
	IsFine, Fails, IsRejected, Crashes bool
	// IsSlow is set if the case waited for a server or timed out. Cases derived from it would too.
	IsSlow bool
}

// Learn steers later batches: toward the neighbours of a case that gave a new signature, and away
// from the slips that keep giving old ones.
func (g *Generator) Learn(c Case, result Result) {
	hash := fnv.New64a()
	hash.Write([]byte(result.Signature))
	isNew := !g.signatures[hash.Sum64()]
	g.signatures[hash.Sum64()] = true
	isSound := result.IsFine && !result.IsSlow && !result.Fails && !result.IsRejected && !result.Crashes
	if c.variation != nil && !isNew && !result.IsFine {
		c.variation.repeats++
	}
	if c.variation != nil && (result.Crashes || result.IsSlow) {
		c.variation.repeats = maxRepeats
	}
	if isSound && !c.HasCounts() && !c.hasJobCheck() && !strings.Contains(c.History(), "restart") && !strings.HasSuffix(c.History(), "delete") {
		g.fine = append(g.fine, c)
	}
	if !isNew || c.variation == nil || c.before == nil || c.History() != "" || c.HasCounts() || result.Crashes || result.IsSlow || len(g.following) > maxWaiting {
		return
	}
	switch {
	case result.Fails:
		g.following = append(append(g.following, c.recreatedWithout()), g.withLessInTrigger(c)...)
		if c.ID()%editEvery == 0 {
			g.following = append(g.following, c.editedOut())
		}
	case isSound:
		g.following = append(g.following, c.editedIn(), c.editedOut())
	}
}

// withLessInTrigger leaves out each optional field beside a changed parameter, with which it may only clash.
func (g *Generator) withLessInTrigger(c Case) (cases []Case) {
	if !c.change.path.HasPrefix(triggersPath) || len(c.change.path) <= triggerDepth {
		return nil
	}
	c.variation = nil
	for _, path := range c.subject().Children(c.change.path[:triggerDepth]) {
		if !c.change.path.HasPrefix(path) && !g.releases.requires(c.Subject.Kind, path) && path.Last() != "authenticationRef" {
			cases = append(cases, c.edited(c.Subject, func(subject *document) { subject.Set(path, keda.Absent) }))
		}
	}
	return cases
}
