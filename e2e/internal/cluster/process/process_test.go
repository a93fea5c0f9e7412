package process

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/pki"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/matrix"
)

// newInstallation returns one whose sandbox is only a directory, so nothing can be started in it.
func newInstallation(t *testing.T) *installation {
	t.Helper()
	plane := &controlPlane{box: &sandbox.Sandbox{Dir: t.TempDir(), Isolated: true}}
	plane.standIns = &standIns{plane: plane}
	plane.ports.operatorMetrics = 1001
	plane.pair.KEDA = matrix.KEDA{Version: "2.20.2", Programs: matrix.Programs{Operator: &matrix.Program{}, Adapter: &matrix.Program{}, Webhooks: &matrix.Program{}}}
	require.NoError(t, plane.writeCredentials("127.0.0.1:1000"))
	i := &installation{plane: plane}
	i.ports.adapter = 1002
	i.ports.grpc = 1003
	i.ports.webhooks = 1004
	return i
}

// effectiveEnv returns the variables as a program sees them, where a later one wins.
func effectiveEnv(t *testing.T, i *installation, component artifact.Component, container corev1.Container) map[string]string {
	t.Helper()
	spec, err := i.spec(component, container)
	require.NoError(t, err)
	env := map[string]string{}
	for _, variable := range spec.Env {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	return env
}

func TestTheOperatorsFlagsAreTheManifestsThenTheMatrixsThenTheUsers(t *testing.T) {
	i := newInstallation(t)
	i.plane.pair.KEDA.Programs.Operator.Flags = []string{"--metrics=${METRICS}", "--grpc=${GRPC}", "--port=${WEBHOOK_PORT}", "--dir=${CERTS}"}
	i.plane.options.Settings.OperatorFlags = []string{"--own=${METRICS}"}

	spec, err := i.spec(artifact.Operator, corev1.Container{Args: []string{"/program", "--ca=/certs/ca.crt"}})

	require.NoError(t, err)
	certs := i.plane.path(kedaCerts)
	assert.Equal(t, []string{
		"--ca=" + certs + "/ca.crt", "--zap-log-level=2",
		"--metrics=127.0.0.1:1001", "--grpc=127.0.0.1:1003", "--port=1004", "--dir=" + certs,
		"--own=${METRICS}",
	}, spec.Args)
}

func TestAnUnknownPlaceholderIsNamed(t *testing.T) {
	i := newInstallation(t)
	i.plane.pair.KEDA.Programs.Operator.Flags = []string{"--metrics=${METRIC}"}
	_, err := i.spec(artifact.Operator, corev1.Container{})
	assert.ErrorContains(t, err, "${METRIC}")
}

func TestOnlyTheOperatorGetsTheUsersSettings(t *testing.T) {
	i := newInstallation(t)
	i.plane.options.Settings = matrix.Settings{OperatorFlags: []string{"--own"}, OperatorEnv: []string{"TIMEOUT=9"}}
	container := corev1.Container{Env: []corev1.EnvVar{{Name: "TIMEOUT", Value: "3"}}}
	assert.Equal(t, "9", effectiveEnv(t, i, artifact.Operator, container)["TIMEOUT"])
	assert.Equal(t, "3", effectiveEnv(t, i, artifact.Adapter, container)["TIMEOUT"])

	adapter, err := i.spec(artifact.Adapter, container)
	require.NoError(t, err)
	assert.NotContains(t, adapter.Args, "--own")
	assert.Subset(t, adapter.Args, []string{"--bind-address=127.0.0.1", "--secure-port=1002"})
}

func TestKEDAGetsNothingOfTheUsersMachine(t *testing.T) {
	t.Setenv("AWS_PROFILE", "production")
	i := newInstallation(t)
	i.plane.options.Settings.OperatorEnv = []string{"AWS_EC2_METADATA_DISABLED=false"}
	for _, component := range artifact.Components(i.plane.pair.KEDA) {
		env := effectiveEnv(t, i, component, corev1.Container{})
		assert.NotContains(t, env, "AWS_PROFILE")
		assert.Equal(t, "true", env["AWS_EC2_METADATA_DISABLED"])
		assert.Equal(t, "no-metadata.invalid", env["GCE_METADATA_HOST"])
		assert.Equal(t, i.plane.path(kedaTimeZones), env["ZONEINFO"])
		assert.Equal(t, i.plane.path(kedaHome), env["HOME"])
		assert.Equal(t, i.plane.path(kedaKubeconfig), env["KUBECONFIG"])
		spec, err := i.spec(component, corev1.Container{})
		require.NoError(t, err)
		assert.Equal(t, []string{i.plane.path(kedaHome)}, spec.Visible)
	}
}

func TestKEDATrustsTheStandInsOnlyInAPrivateNetwork(t *testing.T) {
	i := newInstallation(t)
	assert.FileExists(t, effectiveEnv(t, i, artifact.Operator, corev1.Container{})["SSL_CERT_FILE"])
	_, err := i.plane.StandIns()
	require.NoError(t, err)

	i.plane.box.Isolated = false
	assert.NotContains(t, effectiveEnv(t, i, artifact.Operator, corev1.Container{}), "SSL_CERT_FILE")
	_, err = i.plane.StandIns()
	assert.ErrorContains(t, err, "user namespaces")
}

func TestTheCheckOfKeysStartsWithTheReleaseThatCanBearIt(t *testing.T) {
	i := newInstallation(t)
	for version, want := range map[matrix.Version]string{"2.19.0": "", "2.20.0": cluster.KeyCheckValue} {
		i.plane.pair.KEDA.Version = version
		assert.Equal(t, want, effectiveEnv(t, i, artifact.Operator, corev1.Container{})[cluster.KeyCheckVariable], version)
	}
}

func TestWebhooksWithoutAFlagForTheirPortKeepTheirOwn(t *testing.T) {
	with := func(flags ...string) matrix.KEDA {
		return matrix.KEDA{Programs: matrix.Programs{Webhooks: &matrix.Program{Flags: flags}}}
	}
	assert.True(t, hasFixedWebhookPort(with("--dir=${CERTS}")))
	assert.False(t, hasFixedWebhookPort(with("--port=${WEBHOOK_PORT}")))
	assert.False(t, hasFixedWebhookPort(matrix.KEDA{}))
}

func TestTheControlPlanesFlagsFollowItsVersions(t *testing.T) {
	plane := newInstallation(t).plane
	for version, want := range map[matrix.Version][]string{
		"1.21.0": {"--port=0"},
		"1.22.0": nil,
		"1.24.0": {"--feature-gates=OpenAPIV3=false"},
		"1.26.9": {"--feature-gates=OpenAPIV3=false"},
		"1.27.0": nil,
	} {
		plane.programs.APIServer.Version = version
		plane.programs.ControllerManager.Version = version
		var found []string
		for _, flag := range append(plane.apiServerSpec().Args, plane.hpaControllerSpec(cluster.RealPace).Args...) {
			if strings.HasPrefix(flag, "--port=") || strings.HasPrefix(flag, "--feature-gates=") {
				found = append(found, flag)
			}
		}
		assert.Equal(t, want, found, version)
	}
	assert.Contains(t, plane.hpaControllerSpec(cluster.RealPace).Args, "--horizontal-pod-autoscaler-sync-period=15s")
	assert.Contains(t, plane.hpaControllerSpec(cluster.QuickPace).Args, "--horizontal-pod-autoscaler-sync-period=400ms")
	assert.Subset(t, plane.hpaControllerSpec(cluster.DividedPace).Args, []string{"--horizontal-pod-autoscaler-sync-period=1s", "--horizontal-pod-autoscaler-downscale-stabilization=20s"})
}

func TestTheAPIServerHasOneThreadOnlyWhereValidationRulesRace(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	plane := newInstallation(t).plane
	for _, test := range []struct {
		kubernetes, keda matrix.Version
		want             string
	}{
		{"1.24.3", "2.20.2", "GOMAXPROCS=2"},
		{"1.25.3", "2.19.0", "GOMAXPROCS=2"},
		{"1.25.3", "2.20.0", "GOMAXPROCS=1"},
		{"1.25.6", "2.20.2", "GOMAXPROCS=2"},
		{"1.26.0", "2.21.0", "GOMAXPROCS=1"},
		{"1.26.1", "2.21.0", "GOMAXPROCS=2"},
	} {
		plane.programs.APIServer.Version = test.kubernetes
		plane.pair.KEDA.Version = test.keda
		assert.Contains(t, plane.apiServerSpec().Env, test.want, test)
	}
}

func TestEveryCertificateThatAFlagNamesIsWritten(t *testing.T) {
	i := newInstallation(t)
	adapter, err := i.spec(artifact.Adapter, corev1.Container{})
	require.NoError(t, err)
	checked := 0
	for _, spec := range []sandbox.Spec{i.plane.etcdSpec(), i.plane.apiServerSpec(), adapter} {
		for _, flag := range spec.Args {
			if _, path, _ := strings.Cut(flag, "="); strings.HasSuffix(path, ".crt") || strings.HasSuffix(path, ".key") {
				assert.FileExists(t, path, flag)
				checked++
			}
		}
	}
	assert.Positive(t, checked)
}

func TestOnlyTheAPIServerCanPoseAsItsProxy(t *testing.T) {
	plane := newInstallation(t).plane
	authority, err := os.ReadFile(plane.path("front-proxy-ca.crt"))
	require.NoError(t, err)
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(authority))
	for name, want := range map[string]bool{"front-proxy": true, kedaCerts + "/tls": false} {
		identity, err := pki.Load(plane.path(name))
		require.NoError(t, err)
		certificate, err := x509.ParseCertificate(identity.TLS().Certificate[0])
		require.NoError(t, err)
		_, err = certificate.Verify(x509.VerifyOptions{Roots: roots})
		assert.Equal(t, want, err == nil, name)
	}
}

// exampleManifest has the shape of KEDA's, and none of its content.
const exampleManifest = `
{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "keda"}}
{"apiVersion": "v1", "kind": "CustomResourceDefinition", "metadata": {"name": "things"}, "spec": {"versions": [{"description": "text",
	"properties": {"description": {"type": "string", "description": "text"}}, "default": {"description": "a value"}}]}}
{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "other"}}
{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "keda-metrics-apiserver"}}
{"apiVersion": "v1", "kind": "Deployment", "metadata": {"name": "keda-operator"}, "spec": {"template": {"spec": {"containers": [{"args": ["--flag"]}]}}}}
{"apiVersion": "v1", "kind": "APIService", "metadata": {"name": "metrics"}, "spec": {"insecureSkipTLSVerify": true, "service": {"name": "s"}}}
{"apiVersion": "v1", "kind": "ValidatingWebhookConfiguration", "metadata": {"name": "hooks"},
	"webhooks": [{"failurePolicy": "Ignore", "clientConfig": {"service": {"name": "s", "path": "/check"}}}]}
`

func rewrite(t *testing.T, i *installation, manifest string) (localManifest, error) {
	t.Helper()
	require.NoError(t, i.plane.write("manifest.json", []byte(manifest)))
	i.programs.Manifest = i.plane.path("manifest.json")
	return i.localManifest()
}

func assertField(t *testing.T, want string, object *kube.Object, field string) {
	t.Helper()
	found, err := json.Marshal(object.Object[field])
	require.NoError(t, err)
	assert.JSONEq(t, want, string(found))
}

func TestTheManifestIsPointedAtLoopback(t *testing.T) {
	i := newInstallation(t)
	manifest, err := rewrite(t, i, exampleManifest)
	require.NoError(t, err)

	var names []string
	for _, object := range manifest.objects {
		names = append(names, object.GetName())
	}
	require.Equal(t, []string{"keda", "things", adapterService, "hooks"}, names)
	assert.Equal(t, []string{"--flag"}, manifest.containers["keda-operator"].Args)
	bundle := base64.StdEncoding.EncodeToString(i.plane.authority.CertPEM)
	assertField(t, `{"caBundle": "`+bundle+`", "service": {"name": "s", "port": 1002}}`, manifest.apiService, "spec")
	assertField(t, `{"type": "ExternalName", "externalName": "localhost"}`, manifest.objects[2], "spec")
	assertField(t, `[{"failurePolicy": "Ignore", "clientConfig": {"url": "https://127.0.0.1:1004/check", "caBundle": "`+bundle+`"}}]`, manifest.objects[3], "webhooks")
	// A field that is called description, and a default value, are no documentation.
	assertField(t, `{"versions": [{"properties": {"description": {"type": "string"}}, "default": {"description": "a value"}}]}`, manifest.objects[1], "spec")
}

func TestAManifestThatLacksAPartIsRefused(t *testing.T) {
	i := newInstallation(t)
	_, err := rewrite(t, i, strings.Replace(exampleManifest, "APIService", "Other", 1))
	assert.ErrorContains(t, err, "no APIService")
	_, err = rewrite(t, i, strings.Replace(exampleManifest, `{"args": ["--flag"]}`, "", 1))
	assert.ErrorContains(t, err, "keda-operator has no container")
}

func TestATailGivesEachByteOnceAndWaitsForItsFile(t *testing.T) {
	plane := newInstallation(t).plane
	tail := plane.Audit()
	next := func() string {
		data, err := tail.Next(t.Context())
		require.NoError(t, err)
		return string(data)
	}
	assert.Empty(t, next())
	require.NoError(t, plane.write(auditLog, []byte("one\nt")))
	assert.Equal(t, "one\nt", next())
	require.NoError(t, plane.write(auditLog, []byte("one\ntwo\n")))
	assert.Equal(t, "wo\n", next())
	assert.Empty(t, next())
}

func TestATriggerWithoutAStandInStartsNothingAndSaysWhy(t *testing.T) {
	standIns := newInstallation(t).plane.standIns
	_, why, err := standIns.Serve(t.Context(), standin.ResolvedTrigger{Type: "unheard-of"})
	require.NoError(t, err)
	assert.Contains(t, why, "no stand-in")
	assert.NoError(t, standIns.SetLoad(standin.Down))
}

func TestNoMadeUpIdentityGoesToARealCloud(t *testing.T) {
	i := newInstallation(t)
	i.plane.box.Isolated = true
	i.plane.options = cluster.Options{Identities: true, Network: cluster.Isolated}
	assert.Contains(t, effectiveEnv(t, i, artifact.Operator, corev1.Container{}), "AWS_WEB_IDENTITY_TOKEN_FILE")
	i.plane.options.Network = cluster.Open
	assert.NotContains(t, effectiveEnv(t, i, artifact.Operator, corev1.Container{}), "AWS_WEB_IDENTITY_TOKEN_FILE")
}
