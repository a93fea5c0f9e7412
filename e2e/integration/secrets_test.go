//go:build e2e

package integration_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/matrix"
)

// generatedSecret returns the Secret that testdata/check/secrets.yaml lacks.
func generatedSecret(t *testing.T) string {
	t.Helper()
	certificate, err := os.ReadFile("../internal/input/disguise/testdata/certificate.pem")
	require.NoError(t, err)
	key, err := os.ReadFile("../internal/input/disguise/testdata/encrypted-key.pem")
	require.NoError(t, err)
	secret, err := json.Marshal(corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Name: "generated", Namespace: "leaks"},
		StringData: map[string]string{
			"long": "amqp://app:" + strings.Repeat(`walrus"`, 3000) + "@mq.invalid/",
			"tls":  "enable", "cert": string(certificate), "key": string(key), "password": "right-password",
		},
	})
	require.NoError(t, err)
	return string(secret)
}

func TestCheckGivesKEDANoSecret(t *testing.T) {
	saved := t.TempDir()
	run := runOnCheckPair(t, generatedSecret(t), "check", "testdata/check/secrets.yaml", "-", "--load", "10", "--save-scenario", saved)

	t.Run("a disguise neither causes nor hides a finding", func(t *testing.T) {
		run.assertOutcomes(t, map[string]matrix.Outcome{
			"leaks/header": matrix.Error, "leaks/half-masked": matrix.Error, "leaks/cut": matrix.Error, "leaks/long": matrix.Error,
			"leaks/sound": matrix.Created, "leaks/certificate": matrix.Created, "leaks/absent": matrix.Inconclusive,
		})
		assert.Contains(t, run.cells["leaks/half-masked"].Message, "invalid userinfo")
		assert.Contains(t, run.cells["leaks/cut"].Message, "invalid port")
	})

	t.Run("only secrets are hidden", func(t *testing.T) {
		assert.Contains(t, run.cells["leaks/header"].Message, "Authorization: Bearer REDACTED")
		assert.Contains(t, run.cells["leaks/absent"].Message, "KEDA read it")
	})

	t.Run("no secret is shown", func(t *testing.T) {
		run.assertNeverShown(t, `(?i)walrus[a-z%".]|right-password`, saved)
	})

	t.Run("saved scenarios reproduce the findings", func(t *testing.T) {
		again := runOnCheckPair(t, "", "run", "--scenarios", saved, "--scenario", "leaks-*")
		again.assertOutcomes(t, map[string]matrix.Outcome{
			"leaks-header": matrix.Error, "leaks-half-masked": matrix.Error, "leaks-cut": matrix.Error, "leaks-long": matrix.Error,
		})
	})
}
