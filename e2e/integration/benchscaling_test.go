//go:build e2e

package integration_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/matrix"
)

// queueReader is a ScaledObject with a query of its own. more adds to its spec.
func queueReader(number, threshold int, more string) string {
	return fmt.Sprintf("---\n{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: app-%d}, spec: {scaleTargetRef: {name: app-%[1]d}, maxReplicaCount: 20, %[3]s"+
		`triggers: [{type: prometheus, metadata: {serverAddress: "http://prometheus.monitoring.svc", query: "sum(jobs_%[1]d)", threshold: "%[2]d"}}]}}`+"\n", number, threshold, more)
}

// queueReaders writes so many into a directory. The first has a threshold of its own.
func queueReaders(b *testing.B, count, firstThreshold int) (dir string) {
	text := queueReader(0, firstThreshold, "")
	for number := 1; number < count; number++ {
		text += queueReader(number, 5, "")
	}
	dir = b.TempDir()
	require.NoError(b, os.WriteFile(filepath.Join(dir, "apps.yaml"), []byte(text), 0o600))
	return dir
}

func (s *bench) timeCheck(b *testing.B, options e2e.Options, manifests e2e.Manifests) (time.Duration, []matrix.Cell) {
	start := time.Now()
	results, status, err := e2e.Check(b.Context(), options, s.pair, manifests)
	require.NoError(b, err)
	require.Zero(b, status)
	return time.Since(start), results.Cells
}

func (s *bench) againstBase(b *testing.B) {
	options, _ := s.warm(b, "process", s.pair)
	base := queueReaders(b, 200, 5)
	took, cells := s.timeCheck(b, options, e2e.Manifests{Paths: []string{queueReaders(b, 200, 50)}, Base: base})
	require.Len(b, cells, 1)
	require.Contains(b, cells[0].Warnings, matrix.ScalingChanged)
	s.row("--base with 1 of 200 objects changed ÷ boot floor\t%.1f s\t%.2f\t4 or less", took.Seconds(), took.Seconds()/s.floor.Seconds())

	var progress strings.Builder
	options.Progress = &progress
	took, cells = s.timeCheck(b, options, e2e.Manifests{Paths: []string{queueReaders(b, 200, 5)}, Base: base})
	require.Empty(b, cells)
	require.NotContains(b, progress.String(), "starting")
	s.row("--base with none changed\t%.1f s, and no cluster\t\tno cluster starts", took.Seconds())
}

func (s *bench) timeline(b *testing.B) {
	options, _ := s.warm(b, "process", s.pair)
	took, cells := s.timeCheck(b, options, e2e.Manifests{Paths: []string{queueReaders(b, 20, 5)}, Timeline: true})
	for _, cell := range cells {
		require.NotNil(b, cell.Timeline, cell.NoTimeline)
	}
	s.row("--timeline for 20 objects with default timers ÷ boot floor\t%.1f s\t%.2f\t10 or less", took.Seconds(), took.Seconds()/s.floor.Seconds())
}

// realTime compares two timelines with what the same objects then do on the kept cluster. It takes a quarter of an hour.
func (s *bench) realTime(b *testing.B) {
	const limited = `advanced: {horizontalPodAutoscalerConfig: {behavior: {scaleUp: {policies: [{type: Pods, value: 4, periodSeconds: 60}]}, ` +
		`scaleDown: {stabilizationWindowSeconds: 120, policies: [{type: Percent, value: 50, periodSeconds: 60}]}}}}, `
	options, _ := s.warm(b, "process", s.pair)
	var progress strings.Builder
	options.Progress = &progress
	options.Keep = true
	_, cells := s.timeCheck(b, options, e2e.Manifests{Paths: []string{"-"}, Stdin: strings.NewReader(queueReader(0, 5, "") + queueReader(1, 5, limited)), Timeline: true})
	printed := func(pattern string) string {
		return regexp.MustCompile(pattern).FindStringSubmatch(progress.String())[1]
	}
	defer func() {
		require.NoError(b, e2e.CleanCluster(b.Context(), printed("keda-compat clean (\\S+)`"), &progress))
	}()
	config, err := clientcmd.BuildConfigFromFlags("", printed(`KUBECONFIG=(.+)`))
	require.NoError(b, err)
	client, err := kube.NewClient(config)
	require.NoError(b, err)

	// The load steps of the copies have reached the kept objects too.
	follow := func(load string, goal int) map[string][]matrix.Moment {
		require.NoError(b, os.WriteFile(printed(`down into (\S+);`), []byte(load), 0o600))
		return followDeployments(b, client, goal)
	}
	follow("0", 0)
	up := follow(cells[0].Timeline.Load, 20)
	time.Sleep(time.Minute)
	down := follow("0", 0)
	largest := 0
	for _, cell := range cells {
		name := strings.TrimPrefix(cell.Scenario, "default/")
		b.Logf("%s\ntimeline:  %v, then %v\nreal time: %v, then %v", name, cell.Timeline.Up, cell.Timeline.Down, up[name], down[name])
		largest = max(largest, largestGap(b, cell.Timeline.Up, up[name]), largestGap(b, cell.Timeline.Down, down[name]))
	}
	s.row("largest gap between a timeline and real time\t%d s\t\t45 s or less", largest)
}

// followDeployments returns the changes of each target, until all have reached a count. It plays their controller too.
func followDeployments(b *testing.B, client *kube.Client, goal int) map[string][]matrix.Moment {
	changes := map[string][]matrix.Moment{}
	last := map[string]int{}
	start := time.Now()
	for arrived := false; !arrived; time.Sleep(time.Second) {
		require.Less(b, time.Since(start), 15*time.Minute)
		targets, err := client.List(b.Context(), kube.Ref{APIVersion: "apps/v1", Kind: "Deployment"})
		require.NoError(b, err)
		arrived = true
		for _, target := range targets {
			name := target.GetName()
			if !strings.HasPrefix(name, "app-") {
				continue
			}
			ref := kube.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: target.GetNamespace(), Name: name}
			replicas, err := client.Replicas(b.Context(), ref)
			require.NoError(b, err)
			require.NoError(b, client.Patch(b.Context(), ref, fmt.Sprintf(`{"status": {"replicas": %d}}`, replicas), "status"))
			if before, isKnown := last[name]; isKnown && before != replicas {
				changes[name] = append(changes[name], matrix.Moment{Seconds: int(time.Since(start).Seconds()), Replicas: replicas})
			}
			last[name] = replicas
			arrived = arrived && replicas == goal
		}
	}
	return changes
}

// largestGap compares the times of the counts that both reached. Both must end on the same.
func largestGap(b *testing.B, timed, seen []matrix.Moment) (largest int) {
	require.Equal(b, timed[len(timed)-1].Replicas, seen[len(seen)-1].Replicas)
	for _, a := range timed {
		for _, other := range seen {
			if a.Replicas == other.Replicas {
				largest = max(largest, a.Seconds-other.Seconds, other.Seconds-a.Seconds)
			}
		}
	}
	return largest
}
