package input

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/secrets"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
)

const cron = `{type: cron, metadata: {timezone: UTC}}`

// scaledObject writes a ScaledObject in five lines.
func scaledObject(metadata, target, trigger string) string {
	return fmt.Sprintf("apiVersion: keda.sh/v1alpha1\nkind: ScaledObject\nmetadata: {%s}\nspec: {scaleTargetRef: {%s},\n  triggers: [%s]}\n", metadata, target, trigger)
}

func object(apiVersion, kind, metadata, rest string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {%s}\n%s\n", apiVersion, kind, metadata, rest)
}

func join(documents ...string) string { return strings.Join(documents, "---\n") }

func readText(text string) (*Input, error) {
	return Read(Request{Paths: []string{"-"}, Stdin: strings.NewReader(text), Secrets: secrets.Disguised})
}

func mustRead(t *testing.T, documents ...string) *Input {
	t.Helper()
	input, err := readText(join(documents...))
	require.NoError(t, err)
	return input
}

func names(input *Input) (found []string) {
	for _, s := range input.Subjects() {
		found = append(found, s.Scenario.Name+" "+s.Origin)
	}
	return found
}

func TestBadInputNamesLineAndCause(t *testing.T) {
	good := scaledObject("name: a", "name: app", cron)
	for _, c := range []struct{ name, text, want string }{
		{"broken YAML", join(good, "a: 1\n b: 2\n"), "stdin:8: this is not valid YAML"},
		{"broken JSON", "{\"kind\": \"List\",\n\"items\": [}\n", "stdin:2: this is not valid JSON"},
		{"cut-off JSON", "{\"kind\": \"List\",\n\"items\": [", "stdin:2: this is not valid JSON"},
		{"template line", join(good, "{{- if .Values.on }}\nkind: Service\n{{- end }}\n"), "stdin:7: this is a {{ }} template"},
		{"template value", join(good, "kind: Service\nport: {{ .Values.port }}\n"), "stdin:8: this is a {{ }} template"},
		{"quoted template", scaledObject("name: a", "name: app", `{metadata: {value: "{{ .cpu }}"}}`), "stdin:5: this is a {{ }} template"},
		{"broken YAML beside a block with braces", "data:\n  a: |\n    {{ .x }}\n b: [\n", "not valid YAML"},
		{"describe", "Name:         a\nNamespace:    shop\nKind:  ScaledObject\n", "stdin:1: this is the output of `kubectl describe`"},
		{"KEDA v1", strings.Replace(good, "keda.sh", "keda.k8s.io", 1), "stdin:1: keda.k8s.io is the API group of KEDA v1"},
		{"no kind", strings.Replace(good, "kind: ScaledObject\n", "", 1), "stdin:1: this object has no kind"},
		{"misspelt kind", strings.Replace(good, "ScaledObject", "Scaledobject", 1), `no kind "Scaledobject"`},
		{"no apiVersion", strings.Replace(good, "apiVersion", "apiversion", 1), "needs `apiVersion: keda.sh/v1alpha1`"},
		{"no name", scaledObject("generateName: a-", "name: app", cron), "has no metadata.name"},
		{"no separator", good + object("v1", "Service", "name: a", ""), "stdin:7: a second `kind`"},
		{"two versions of one object", join(good, scaledObject("name: a", "name: web", cron)), `stdin:7: ScaledObject "a" differs from the one of the same name at stdin:1`},
		{"empty", "# nothing\n---\n", "stdin: nothing to check: no Kubernetes object"},
		{"only other kinds", object("v1", "Service", "name: a", ""), "no ScaledObject or ScaledJob among 1 object(s)"},
		{"password like an alias", "a: 1\npassword: *hunter2\n", "stdin:2: a value that starts with *"},
		{"password with a tag", scaledObject("name: a", "name: app", "{metadata: {password: !!int hunter2}}"), "stdin:1: ScaledObject \"a\" holds a value"},
		{"pasted from the web", "a: 1\nb:\u00a0x\nc: 2\n", "stdin:2: this line has a no-break space"},
		{"colour codes", "a: 1\n\x1b[1mb: 2\n", "stdin:2: a control character"},
		{"deep YAML", strings.Repeat("[", 200) + strings.Repeat("]", 200), "nesting goes deeper"},
		{"deep JSON", strings.Repeat(`{"a":`, 20_000), "nesting goes deeper"},
		{"alias of itself", "a: &a [*a]\n", "nesting goes deeper"},
		{"aliases over many documents", strings.Repeat("a: &a ["+strings.Repeat("1,", 300)+"]\nb: ["+strings.Repeat("*a,", 300)+"]\n---\n", 20), "the input's aliases expand past"},
		{"too many values", strings.Repeat("1,", document.MaxValues+1), "limit of 5 million values"},
		{"too many empty keys", strings.Repeat("a:\n", document.MaxValues/2+1), "limit of 5 million values"},
		{"too many documents", strings.Repeat("---\n", document.MaxValues+1), "limit of 5 million values"},
		{"too many lines", strings.Repeat("```\n", document.MaxValues+1), "limit of 5 million values or lines"},
		{"values after JSON", `{"a": 1} 1 1`, "a value stands outside any object"},
		{"one huge object", good + "list: [" + strings.Repeat("1,", document.MaxObjectValues) + "]", "values for one object"},
		{"variable in braces", "metadata: {name: ${NAME}}\n", "stdin:1: a ${…} between braces"},
		{"too large", strings.Repeat(" ", (64<<20)+1), "limit of 64 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := readText(c.text)
			require.ErrorContains(t, err, c.want)
			assert.NotContains(t, err.Error(), "hunter2")
		})
	}
}

func TestTheLimitOfObjects(t *testing.T) {
	documents := make([]string, subject.MaxSubjects+1)
	for i := range documents {
		documents[i] = scaledObject(fmt.Sprint("name: a", i), "name: app", "")
	}
	_, err := readText(join(documents...))
	assert.ErrorContains(t, err, "limit of 5000 ScaledObjects")
}

func TestRenderedBracesAreNoTemplate(t *testing.T) {
	input := mustRead(t,
		object("v1", "ConfigMap", "name: alerts", "data:\n  a: |\n    {{ .Values.x }}\n  b: '{{ $labels.pod }}'"),
		scaledObject(`name: a, annotations: {note: "{{ .Values.x }}"}`, "name: app", `{type: loki, metadata: {query: 'line_format "{{.msg}}"'}}`))
	assert.Equal(t, []string{"default/a stdin:9"}, names(input))
}

func TestListsAndJSONStreams(t *testing.T) {
	input := mustRead(t, `{"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObjectList", "items": [
		{"metadata": {"name": "a", "annotations": {"note": "\ud83d\ude00 \/"}}}]}
		{"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledJob", "metadata": {"name": "a"}}
		[{"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledJob", "metadata": {"name": "a", "namespace": "shop"}}]`)
	assert.Equal(t, []string{"default/a stdin:2", "default/a (ScaledJob) stdin:3", "shop/a stdin:4"}, names(input))
	assert.JSONEq(t, `{"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "metadata": {"name": "a", "annotations": {"note": "😀 /"}}}`,
		applied(t, input.Subjects()[0], "ScaledObject a"))
}

func TestDirectory(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"b/so.YML": scaledObject("name: b", "name: b", cron), "a.yaml": scaledObject("name: a", "name: a", cron),
		".git/old.yaml": scaledObject("name: old", "name: old", cron), "notes.txt": "apiVersion: [",
		"tsconfig.json": "{\"a\": 1, // comment\n", "Chart.yaml": "apiVersion: v2\nname: chart\n",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	input, err := Read(Request{Paths: []string{dir, filepath.Join(dir, "a.yaml")}})
	require.NoError(t, err)
	assert.Equal(t, []string{"default/a " + filepath.Join(dir, "a.yaml:1"), "default/b " + filepath.Join(dir, "b", "so.YML:1")}, names(input))

	_, err = Read(Request{Paths: []string{filepath.Join(dir, "gone.yaml")}})
	assert.ErrorContains(t, err, "gone.yaml: ")
}

func TestOrderAndFormattingDoNotChangeTheSubjects(t *testing.T) {
	text, err := os.ReadFile("../../integration/testdata/check/shop.yaml")
	require.NoError(t, err)
	documents := strings.Split(string(text), "---\n")
	comparable := func(text string) []subject.Subject {
		subjects := mustRead(t, text).Subjects()
		for i := range subjects {
			subjects[i].Origin = ""
		}
		slices.SortFunc(subjects, func(a, b subject.Subject) int { return strings.Compare(a.Scenario.Name, b.Scenario.Name) })
		return subjects
	}
	want := comparable(string(text))
	require.Greater(t, len(want), 3)

	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		shuffled := append(slices.Clone(documents), documents[random.IntN(len(documents))])
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		variant := reformat(t, random, shuffled)
		require.Equal(t, want, comparable(variant), variant)
	}
}

func reformat(t *testing.T, random *rand.Rand, documents []string) string {
	var asJSON []string
	for _, document := range documents {
		converted, err := yaml.YAMLToJSON([]byte(document))
		require.NoError(t, err)
		asJSON = append(asJSON, string(converted)+"\n")
	}
	list := []byte(`{"apiVersion": "v1", "kind": "List", "items": [` + strings.Join(asJSON, ",") + "]}")
	yamlList, err := yaml.JSONToYAML(list)
	require.NoError(t, err)
	jsonList, err := json.MarshalIndent(json.RawMessage(list), "", "\t")
	require.NoError(t, err)
	layouts := []string{strings.Join(documents, "---\n# Source: empty\n---\n"), join(asJSON...), strings.Join(asJSON, ""), string(yamlList), string(jsonList)}
	text := layouts[random.IntN(len(layouts))]
	if random.IntN(2) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	switch random.IntN(3) {
	case 0:
		text = "\ufeff" + text
	case 1:
		text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
	}
	return text
}
