// Command listkeys writes keys.txt from the source of each KEDA release in matrix.yaml. It keeps
// the keys that the file has, so that a release which cannot be downloaded loses none.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

const (
	listFile = "keys.txt"
	header   = "# Each type of trigger, with the keys that any release of KEDA reads for it. `go generate` writes this file.\n"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	m, err := matrix.Load("")
	if err != nil {
		return err
	}
	earlier, err := os.ReadFile(listFile)
	if err != nil {
		return err
	}
	all := map[string][]string{}
	for line := range strings.Lines(strings.TrimPrefix(string(earlier), header)) {
		words := strings.Fields(line)
		all[words[0]] = words[1:]
	}
	for _, release := range m.KEDA {
		dir, err := download(cmp.Or(release.Packages, release.Version))
		if err != nil {
			log.Printf("KEDA %s is left out: %v", release.Version, err)
			continue
		}
		found, err := keysIn(dir)
		if err != nil {
			return fmt.Errorf("KEDA %s: %w", release.Version, err)
		}
		for triggerType, keys := range found {
			all[triggerType] = append(all[triggerType], keys...)
		}
	}
	text := header
	for _, triggerType := range slices.Sorted(maps.Keys(all)) {
		keys := slices.Compact(slices.Sorted(slices.Values(all[triggerType])))
		text += strings.Join(append([]string{triggerType}, keys...), " ") + "\n"
	}
	return os.WriteFile(listFile, []byte(text), 0o644)
}

func download(version matrix.Version) (dir string, err error) {
	command := exec.Command("go", "mod", "download", "-json", "github.com/kedacore/keda/v2@v"+string(version))
	// Outside any module, the download changes no go.sum.
	command.Dir = os.TempDir()
	answer, err := command.Output()
	if err != nil {
		return "", err
	}
	var module struct{ Dir string }
	err = json.Unmarshal(answer, &module)
	return module.Dir, err
}
