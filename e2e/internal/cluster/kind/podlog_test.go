package kind

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
)

// logFiles is a directory behind the file server that the kubelet uses.
type logFiles struct {
	t      *testing.T
	root   string
	server logServer
}

func newLogFiles(t *testing.T) logFiles {
	root := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(root)))
	t.Cleanup(server.Close)
	return logFiles{t: t, root: root, server: logServer{client: server.Client(), url: server.URL + "/"}}
}

func (f logFiles) append(name, text string) {
	path := filepath.Join(f.root, name)
	require.NoError(f.t, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	require.NoError(f.t, err)
	_, err = file.WriteString(text)
	require.NoError(f.t, err)
	require.NoError(f.t, file.Close())
}

func requireNext(t *testing.T, tail cluster.Tail, want string) {
	t.Helper()
	got, err := tail.Next(t.Context())
	require.NoError(t, err)
	require.Equal(t, want, string(got))
}

func TestFileTailReturnsEachByteOnce(t *testing.T) {
	files := newLogFiles(t)
	tail := files.server.tail(auditLog)
	requireNext(t, tail, "")
	files.append(auditLog, "one\ntw")
	requireNext(t, tail, "one\ntw")
	requireNext(t, tail, "")
	files.append(auditLog, "o\n")
	requireNext(t, tail, "o\n")
}

func TestARefusalIsNotAnEmptyLog(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no way to the kubelet", http.StatusServiceUnavailable)
	}))
	defer server.Close()
	_, err := logServer{client: server.Client(), url: server.URL + "/"}.read(t.Context(), auditLog, 0)
	require.ErrorContains(t, err, "no way to the kubelet")
}

func TestPodLogJoinsPiecesAndWaitsForWholeRecords(t *testing.T) {
	files := newLogFiles(t)
	tail := (&podLog{server: files.server, prefix: "keda_op-", container: "main"}).tail()
	const file = "pods/keda_op-a_1/main/0.log"
	files.append(file, "T stderr P a long \nT stderr F line\nT stdout F \nT stderr F \tinden")
	requireNext(t, tail, "a long line\n\n")
	files.append(file, "ted\n")
	requireNext(t, tail, "\tindented\n")
}

func TestPodLogFollowsRestartsAndReplacement(t *testing.T) {
	files := newLogFiles(t)
	log := &podLog{server: files.server, prefix: "keda_op-", container: "main"}
	tail := log.tail()
	requireNext(t, tail, "")

	files.append("pods/keda_other-a_9/main/0.log", "T stderr F another component\n")
	files.append("pods/keda_op-a_1/main/9.log", "T stderr F first\n")
	requireNext(t, tail, "first\n")

	files.append("pods/keda_op-a_1/main/9.log", "T stderr F panic\n")
	files.append("pods/keda_op-a_1/main/10.log", "T stderr F second\n")
	requireNext(t, tail, "panic\nsecond\n")

	require.NoError(t, os.Rename(filepath.Join(files.root, podLogs), filepath.Join(files.root, retiredLogs)))
	log.relocate("keda_op-a_1", retiredLogs)
	files.append(retiredLogs+"/keda_op-a_1/main/10.log", "T stderr F stopping\n")
	require.NoError(t, log.finishRelocated(t.Context()))
	files.append("pods/keda_op-b_2/main/0.log", "T stderr F third\n")
	requireNext(t, tail, "stopping\nthird\n")

	requireNext(t, log.tail(), "first\npanic\nsecond\nstopping\nthird\n")
}
