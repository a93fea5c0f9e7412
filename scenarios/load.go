package scenarios

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

//go:embed *.yaml
var builtIn embed.FS

// Load returns the built-in scenarios and those in each directory, sorted by name.
// Its error names every broken file.
func Load(dirs ...string) ([]*Scenario, error) {
	loaded := collection{origins: map[string]string{}}
	errs := []error{loaded.addDirectory(builtIn, "built-in")}
	for _, dir := range dirs {
		errs = append(errs, loaded.addDirectory(os.DirFS(dir), dir))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	slices.SortFunc(loaded.scenarios, func(a, b *Scenario) int { return strings.Compare(a.Name, b.Name) })
	return loaded.scenarios, nil
}

type collection struct {
	scenarios []*Scenario
	// origins holds the file that each name came from.
	origins map[string]string
}

func (c *collection) addDirectory(files fs.FS, dir string) error {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return fmt.Errorf("%s: %w; give a directory that holds scenario files", dir, withoutPath(err))
	}
	entries = lo.Filter(entries, func(entry fs.DirEntry, _ int) bool { return isScenarioFile(entry) })
	if len(entries) == 0 {
		return fmt.Errorf("%s: no scenarios here; each is a *.yaml or *.yml file directly in the directory", dir)
	}
	var errs []error
	for _, entry := range entries {
		origin := filepath.Join(dir, entry.Name())
		errs = append(errs, yamlfile.In(origin, c.addFile(files, entry.Name(), origin)))
	}
	return errors.Join(errs...)
}

// isScenarioFile passes over hidden files, which editors and macOS leave beside the real ones.
func isScenarioFile(entry fs.DirEntry) bool {
	extension := strings.ToLower(filepath.Ext(entry.Name()))
	return !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && (extension == ".yaml" || extension == ".yml")
}

func (c *collection) addFile(files fs.FS, file, origin string) error {
	data, err := readBounded(files, file)
	if err != nil {
		return withoutPath(err)
	}
	scenario, err := parse(strings.TrimSuffix(file, filepath.Ext(file)), data)
	if err != nil {
		return err
	}
	if other, taken := c.origins[scenario.Name]; taken {
		return fmt.Errorf("the name %q is taken by %s; rename the file", scenario.Name, other)
	}
	c.origins[scenario.Name] = origin
	c.scenarios = append(c.scenarios, scenario)
	return nil
}

// readBounded reads one byte past the limit, which is enough for the decoder to refuse the file.
func readBounded(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, yamlfile.MaxBytes+1))
	return data, errors.Join(err, file.Close())
}

// withoutPath drops a path that is relative to an fs.FS, and so means nothing to the user.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
