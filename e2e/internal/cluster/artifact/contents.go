package artifact

import (
	"debug/elf"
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
		record := fileRecord{info.Size(), info.Mode()&0o100 != 0, info.ModTime().UnixNano(), known[path].CRC}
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

// seal records the contents of an entry that has just been made.
func seal(dir string) error {
	made, err := readContents(dir, nil)
	if err != nil {
		return err
	}
	return made.write(dir)
}

// verify says what is wrong with an entry, which must hold the needed files.
func verify(dir string, needed []string) error {
	var made contents
	text, _ := os.ReadFile(filepath.Join(dir, contentsFile))
	// An entry of an earlier release has no record, and a broken one says no more.
	if json.Unmarshal(text, &made) != nil {
		made = nil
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
	if made == nil {
		err = looksWhole(dir, found)
	} else {
		err = made.compare(found)
	}
	if err == nil && !maps.Equal(made, found) {
		// This spares the next run the reading. A cache that cannot be written works without.
		_ = found.write(dir)
	}
	return err
}

func (c contents) compare(found contents) error {
	for _, path := range slices.Sorted(maps.Keys(c)) {
		made, now := c[path], found[path]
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

// looksWhole is all that can be asked without a record.
func looksWhole(dir string, found contents) error {
	if len(found) == 0 {
		return errors.New("it is empty")
	}
	for path, record := range found {
		if record.Size == 0 || isCutProgram(filepath.Join(dir, path), record.Size) {
			return fmt.Errorf("%s is cut short", path)
		}
	}
	return nil
}

func isCutProgram(path string, size int64) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	magic, _ := io.ReadAll(io.LimitReader(file, int64(len(elf.ELFMAG))))
	if string(magic) != elf.ELFMAG {
		return false
	}
	program, err := elf.NewFile(file)
	return err != nil || slices.ContainsFunc(program.Progs, func(segment *elf.Prog) bool { return segment.Off+segment.Filesz > uint64(size) })
}
