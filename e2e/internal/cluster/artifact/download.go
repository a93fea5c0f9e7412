package artifact

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
)

// downloadFile saves the answer at address as file, and returns its SHA-256 in hexadecimal.
func downloadFile(ctx context.Context, client *http.Client, address *url.URL, file string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s answered %s", address.Redacted(), response.Status)
	}
	digest := sha256.New()
	err = saveStream(file, io.TeeReader(response.Body, digest))
	return hex.EncodeToString(digest.Sum(nil)), err
}

// downloadVerified saves address as file, and fails unless it has the checksum listed at checksums.
func downloadVerified(ctx context.Context, client *http.Client, address, checksums *url.URL, file string) error {
	// The list passes through the same file, which the download then replaces.
	if _, err := downloadFile(ctx, client, checksums, file); err != nil {
		return err
	}
	list, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	name := path.Base(address.Path)
	want, found := listedChecksum(string(list), name)
	if !found {
		return fmt.Errorf("%s holds no SHA-256 checksum for %s", checksums.Redacted(), name)
	}
	got, err := downloadFile(ctx, client, address, file)
	if err == nil && got != want {
		return fmt.Errorf("%s has the checksum %s, but %s lists %s", address.Redacted(), got, checksums.Redacted(), want)
	}
	return err
}

// listedChecksum reads a bare checksum, as Kubernetes publishes, or sha256sum's output, as etcd does.
func listedChecksum(list, name string) (checksum string, found bool) {
	for line := range strings.Lines(list) {
		checksum, listed, named := strings.Cut(strings.TrimSpace(line), " ")
		decoded, err := hex.DecodeString(checksum)
		if err == nil && len(decoded) == sha256.Size && (!named || path.Base(strings.TrimLeft(listed, " *")) == name) {
			return hex.EncodeToString(decoded), true
		}
	}
	return "", false
}

func saveStream(file string, content io.Reader) error {
	output, err := os.Create(file)
	if err != nil {
		return err
	}
	_, err = io.Copy(output, content)
	return errors.Join(err, output.Sync(), output.Close())
}
