package expect

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

func read(t *testing.T, text string) (map[string][]matrix.Test, error) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("tests.yaml", []byte(text), 0o600))
	with := func(triggers ...keda.Trigger) *keda.Scalable {
		return &keda.Scalable{Spec: keda.Spec{Triggers: triggers}}
	}
	return Read("tests.yaml", map[string]*keda.Scalable{
		"shop/orders":       with(keda.Trigger{Type: "cron"}, keda.Trigger{Type: "kafka", Name: "lag"}),
		"shop/web (apps/a)": with(keda.Trigger{Type: "cpu"}), "shop/untried": nil,
	})
}

func TestAFileGivesTheSameTestsHoweverItIsSaved(t *testing.T) {
	const text = `objects:
  shop/orders:
    - {load: 500, replicas: 10}
    - {load: Down, replicas: 0}
    - {trigger: lag, load: "90", replicas: 4, within: 1m30s}
    - {trigger: 1, load: cron-open, replicas: 3}
`
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), text + "formatVersion: 1\n"} {
		tests, err := read(t, saved)
		require.NoError(t, err)
		assert.Equal(t, []matrix.Test{
			{Origin: "tests.yaml:3", Load: "500", Replicas: 10}, {Origin: "tests.yaml:4", Load: "down"},
			{Origin: "tests.yaml:5", Trigger: 2, Load: "90", Replicas: 4, Within: 90}, {Origin: "tests.yaml:6", Trigger: 1, Load: "cron-open", Replicas: 3},
		}, tests["shop/orders"])
	}
}

func TestABrokenFileNamesItsLineAndTheFix(t *testing.T) {
	const orders = "objects:\n  shop/orders:\n    - "
	for text, want := range map[string]string{
		"objects:\n  orders: [{load: 1, replicas: 1}]":               `tests.yaml:2: .*no object "orders"; .*: "shop/orders"$`,
		"objects:\n  shop/web: [{load: 1, replicas: 1}]":             `tests.yaml:2: .*"shop/web \(apps/a\)"$`,
		"objects:\n  shop/web (apps/a): [{load: down, replicas: 1}]": `tests.yaml:2: .*no server`,
		"objects:\n  shop/orders: []":                                `tests.yaml:2: give shop/orders from 1`,
		"objects: {}":                                                `tests.yaml:1: there is no test`,
		"":                                                           `tests.yaml.*empty`,
		"formatVersion: 2\n" + orders + "{load: 1, replicas: 1}": `tests.yaml:1: .*formatVersion 1`,
		orders + "{load: 1}":                                          `tests.yaml:3: a test needs replicas`,
		orders + "{replicas: 1}":                                      `tests.yaml:3: a test needs a load`,
		orders + "{load: 0.5, replicas: 1}":                           `tests.yaml:3: .*whole number`,
		orders + "{load: 1, replica: 1}":                              `tests.yaml:3: .*replica`,
		orders + "{load: 1, replicas: 1.5}":                           `tests.yaml:3: `,
		orders + "{load: 1, replicas: 1, within: 60}":                 `tests.yaml:3: .*with its unit`,
		orders + "{load: down, replicas: 1, within: 1m}":              `tests.yaml:3: within times`,
		orders + "{trigger: 3, load: 1, replicas: 1}":                 `tests.yaml:3: .*1 \(cron\), 2 \(kafka lag\)`,
		orders + "{trigger: 1, load: 1, replicas: 1}":                 `tests.yaml:3: .*cron-open`,
		orders + "{load: 1, replicas: 1}\n  shop/orders: [{load: 2}]": `tests.yaml:4: `,
	} {
		_, err := read(t, text)
		require.Error(t, err, text)
		assert.Regexp(t, want, err.Error())
	}
}
