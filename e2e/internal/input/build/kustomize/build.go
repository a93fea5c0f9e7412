package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/yaml"

	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
)

// maxReads ends a build whose bases include each other in ever more ways.
const maxReads = 10_000

// Result is a finished build.
type Result struct {
	Objects []Object
	// Omitted holds the remote bases, charts and generator plugins that it was built without.
	// All of those only add objects.
	Omitted []Omission
	// Files holds the path of each file that was read.
	Files []string
}

// Omission is a part of a kustomization that was not fetched or run.
type Omission struct {
	// What names it for the user.
	What string
	// Address is set for a remote base.
	Address string
	// Chart is set for an entry of helmCharts. Its files of values are absolute paths.
	Chart *types.HelmChart
}

// Object is one object as `kustomize build` prints it.
type Object struct {
	YAML []byte
	// File is where it was written or generated, relative to the target's directory.
	File string
}

// building guards the library's one OpenAPI schema.
var building sync.Mutex

// Build builds the target. Omitted and Files are set even with an error.
func (t Target) Build() (Result, error) {
	building.Lock()
	defer building.Unlock()
	files := &offline{FileSystem: filesys.MakeFsOnDisk(), target: t}
	objects, err := files.run()
	if files.hasSchema {
		openapi.ResetOpenAPI()
	}
	omitted := lo.UniqBy(files.omitted, func(omission Omission) string { return omission.What })
	slices.SortFunc(omitted, func(a, b Omission) int { return cmp.Compare(a.What, b.What) })
	return Result{Objects: objects, Omitted: omitted, Files: files.read}, err
}

// offline is the disk as kustomize gets to see it. The library fetches any address that it is
// given, and has no switch for that, so no kustomization reaches it with one.
type offline struct {
	filesys.FileSystem
	target    Target
	omitted   []Omission
	read      []string
	hasSchema bool
	// refusal says why the first file that was withheld was so. The library would call it missing.
	refusal error
}

// hashSuffix ends the name of a generated Secret or ConfigMap. It is a hash of the content, against
// which a password could be guessed, so a fixed word takes its place.
var hashSuffix = regexp.MustCompile(`-[245-9bcdfghkmt]{10}$`)

func (o *offline) run() ([]Object, error) {
	objects, err := run(o, o.target.Dir, filepath.Base(o.target.fileIn(o.target.Dir)))
	if o.refusal != nil {
		return nil, o.refusal
	}
	return objects, err
}

// run builds a directory. An object that the library gives no origin gets the file of that name.
func run(disk filesys.FileSystem, dir, file string) (objects []Object, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize's library fails on it: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	// Flux allows files outside a kustomization's directory, and Argo CD can be told to.
	options.LoadRestrictions = types.LoadRestrictionsNone
	resources, err := krusty.MakeKustomizer(options).Run(disk, dir)
	if err != nil {
		return nil, shorten(err)
	}
	var renamings []string
	for _, resource := range resources.Resources() {
		origin, originErr := resource.GetOrigin()
		removalErr := resource.SetOrigin(nil)
		text, err := resource.AsYAML()
		if errors.Join(originErr, removalErr, err) != nil {
			return nil, fmt.Errorf("%s %q cannot be written as JSON; look for a key that is there twice, or is no text", resource.GetKind(), resource.GetName())
		}
		object := Object{YAML: text, File: file}
		if origin != nil {
			object.File = cmp.Or(origin.Path, origin.ConfiguredIn, object.File)
		}
		if name := resource.GetName(); origin != nil && origin.ConfiguredIn != "" && hashSuffix.MatchString(name) {
			renamings = append(renamings, name, hashSuffix.ReplaceAllString(name, "-hash"))
		}
		objects = append(objects, object)
	}
	withoutHashes := strings.NewReplacer(renamings...)
	for i, object := range objects {
		objects[i].YAML = []byte(withoutHashes.Replace(string(object.YAML)))
	}
	return objects, nil
}

// ReadFile gives the library each kustomization without its remote parts, and any other file as it is.
func (o *offline) ReadFile(path string) ([]byte, error) {
	isKustomization := path == o.target.fileIn(filepath.Dir(path))
	if !isKustomization && (!o.Exists(path) || o.IsDir(path)) {
		return o.FileSystem.ReadFile(path)
	}
	if len(o.read) >= maxReads {
		o.refusal = cmp.Or(o.refusal, fmt.Errorf("it includes files more than the limit of %d times", maxReads))
	}
	if o.refusal != nil {
		return nil, o.refusal
	}
	o.read = append(o.read, path)
	read := o.target.Read
	if isKustomization {
		read = o.readKustomization
	}
	text, err := read(path)
	o.refusal = cmp.Or(o.refusal, err)
	return text, err
}

func (o *offline) readKustomization(file string) ([]byte, error) {
	k, err := o.target.load(file)
	if err != nil {
		return nil, err
	}
	if err := o.keepLocal(filepath.Dir(file), k); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	o.hasSchema = o.hasSchema || len(k.OpenAPI) > 0
	k.BuildMetadata = []string{types.OriginAnnotations}
	return yaml.Marshal(k)
}

var (
	// For each directory on the way, the library first says that it is no file.
	noFile        = regexp.MustCompile(`accumulating resources: accumulation err='.*is a directory': `)
	wayToTheFault = regexp.MustCompile(`(?s)^.*recursed accumulation of path '([^']*)'`)
	// These hold the user's values, which may be secrets.
	quotedValues = regexp.MustCompile("(?s) with config: `.*`|(?:literal sources |\\[patch: |map)\\[?.*\\]|invalid literal source .*|in object \\{.*\\}")
)

// shorten cuts the library's error down to its cause, without the user's values.
func shorten(err error) error {
	message := wayToTheFault.ReplaceAllString(err.Error(), "$1")
	message = noFile.ReplaceAllString(message, "")
	// A broken inline patch is taken for a path, and quoted whole.
	message, _, _ = strings.Cut(quotedValues.ReplaceAllString(message, "…"), "\n")
	return errors.New(redact.Hide(message, redact.Logins(message)))
}
