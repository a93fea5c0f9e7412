package input

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const blockWeb = `apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: web
spec:
  scaleTargetRef:
    name: web
  triggers:
    - type: cpu
      metadata:
        value: "60"
`

func TestCapturedOutputGivesTheCleanFilesResult(t *testing.T) {
	const (
		header = "NAME: shop\nLAST DEPLOYED: Tue May  5 10:00:00 2026\nNAMESPACE: default\nSTATUS: pending-install\nREVISION: 1\n"
		source = "---\n# Source: shop/templates/web.yaml\n"
		notes  = "\nNOTES:\n1. Get the URL: run\n  export POD=$(kubectl get pods)\n---\nThanks: {{ you }}\n"
	)
	want := allApplied(t, mustRead(t, blockWeb).Subjects()[0])
	for name, around := range map[string][2]string{
		"dry run":        {header + "HOOKS:\nMANIFEST:\n" + source, notes},
		"debug":          {"install.go:214: [debug] chart: x\n" + header + "COMPUTED VALUES:\nkind: Deployment\na: [\n\nHOOKS:\nMANIFEST:\n" + source, notes},
		"a hook":         {"Release \"shop\" has been upgraded. Happy Helming!\n" + header + "HOOKS:\n" + source, "MANIFEST:\n" + notes},
		"only the notes": {source, "NOTES:\nurl: here\n"},
		"two runs":       {header + "MANIFEST:\n" + notes + header + "MANIFEST:\n" + source, ""},
		"Helm's warning": {"WARNING: Kubernetes configuration file is group-readable. This is insecure. Location: /a\nPulled: a/b:1\nDigest: sha256:0\n", ""},
		"kubectl's logs": {"$ kubectl get so -o yaml\nE1228 10:00:00.000001   7 memcache.go:287] couldn't get resource list: no\n", "Warning: v1 is old\n"},
		"a fence":        {"```yaml\n", "```\n"},
		"a page":         {"# Set-up\nApply this: it scales.\n```yaml\n", "```\nThen:\n```sh\nkubectl get so\n```"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			input, err := readText(strings.ReplaceAll(around[0]+blockWeb+around[1], "\n", newline))
			require.NoError(t, err, name)
			assert.Equal(t, []string{fmt.Sprint("default/web stdin:", 1+strings.Count(around[0], "\n"))}, names(input), name)
			assert.Equal(t, want, allApplied(t, input.Subjects()[0]), name)
		}
	}
	assert.Contains(t, account(mustRead(t, "WARNING: a\n"+blockWeb)), "a program's messages, from (1): stdin:1")
}

func TestTheSameWordsInsideAnObjectStay(t *testing.T) {
	const block = "    NOTES:\n    WARNING: a\n    Error: a b\n    ```\n"
	s := mustRead(t, "# Source: a\n"+blockWeb+"  note: |\n"+block).Subjects()[0]
	assert.Contains(t, applied(t, s, "ScaledObject web"), `NOTES:\nWARNING: a\nError: a b\n`+"```")
}

func TestCapturedOutputThatMayLackObjectsIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		blockWeb + "Error from server (Forbidden): secrets is forbidden\n": "stdin:12: this line is an error of the command",
		"Error: INSTALLATION FAILED: no chart\n":                           "stdin:1: this line is an error of the command",
		"# Source: a\n" + blockWeb + "NOTES:\nhello\n---\n" + blockWeb:     "stdin:17: this object stands in Helm's notes",
	} {
		_, err := readText(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestNoBreakSpacesAreNamedWhereverTheyStand(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		odds := 1 + random.IntN(30)
		text := strings.Map(func(c rune) rune {
			if c == ' ' && random.IntN(odds) == 0 {
				return '\u00a0'
			}
			return c
		}, blockWeb)
		if text != blockWeb {
			_, err := readText(text)
			require.ErrorContains(t, err, "no-break space", text)
		}
	}
	assert.Len(t, mustRead(t, blockWeb+"  note: il y a 10\u00a0files :\u00a0deux\n  text: |\n    \u00a0a\n").Subjects(), 1)
}
