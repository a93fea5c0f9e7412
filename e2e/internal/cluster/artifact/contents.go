package artifact

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// contentsFile lies in each entry of the cache. Like its temporary copies, it is hidden.
const contentsFile = ".contents.json"

// contents describes an entry's files as they were made, by their paths inside it.
type contents map[string]fileRecord

type fileRecord struct {
	Size       int64  `json:"size"`
	Executable bool   `json:"executable"`
	Modified   int64  `json:"modified"`
	CRC        uint32 `json:"crc"`
}

// readContents reads a file only if its size or time is not the known one, so that a warm start stays quick.
func readContents(dir string, known contents) (contents, error) {
	found := contents{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.HasPrefix(path, ".") {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		record := fileRecord{Size: info.Size(), Executable: info.Mode()&0o100 != 0, Modified: info.ModTime().UnixNano(), CRC: known[path].CRC}
		if record != known[path] {
			record.CRC, err = checksum(filepath.Join(dir, path))
		}
		found[path] = record
		return err
	})
	return found, err
}

func checksum(path string) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, file)
	return sum.Sum32(), err
}

func (c contents) write(dir string) error {
	text, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, contentsFile), text, 0o644, renameio.WithTempDir(dir))
}

// recordContents records the contents of an entry that has just been made.
func recordContents(dir string) error {
	made, err := readContents(dir, nil)
	if err != nil {
		return err
	}
	return made.write(dir)
}

// verify says what is wrong with an entry, which must hold the needed files.
func verify(dir string, needed []string) error {
	var made contents
	text, err := os.ReadFile(filepath.Join(dir, contentsFile))
	if err != nil || json.Unmarshal(text, &made) != nil {
		return errors.New("it has no record of its files")
	}
	found, err := readContents(dir, made)
	if err != nil {
		return err
	}
	for _, path := range slices.Concat(needed, slices.Sorted(maps.Keys(made))) {
		if !exists(filepath.Join(dir, path)) {
			return fmt.Errorf("%s is missing", path)
		}
	}
	if err := made.compare(found); err != nil {
		return err
	}
	if !maps.Equal(made, found) {
		// The new times spare the next run the reading. A cache that cannot be written works without them.
		_ = found.write(dir)
	}
	return nil
}

func (c contents) compare(found contents) error {
	for _, path := range slices.Sorted(maps.Keys(c)) {
		made := c[path]
		now := found[path]
		switch {
		case now.Size != made.Size:
			return fmt.Errorf("%s has %d bytes instead of %d", path, now.Size, made.Size)
		case now.CRC != made.CRC:
			return fmt.Errorf("%s has changed", path)
		case made.Executable && !now.Executable:
			return fmt.Errorf("%s is no longer executable", path)
		}
	}
	return nil
}
