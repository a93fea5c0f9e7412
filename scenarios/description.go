package scenarios

import (
	"cmp"
	"io/fs"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
)

// Description is what results and reports say about the scenario.
func (s *Scenario) Description() matrix.Description {
	class := matrix.Fault
	if s.Want == matrix.Rejected {
		class = matrix.Trap
	}
	description := matrix.Description{
		Title: s.Title, Source: s.Source, FoundBy: s.FoundBy, Cause: s.Cause, Workaround: s.Workaround,
		Want: s.Want, Class: cmp.Or(s.Class, class), YAML: s.textUnlessBuiltIn(),
	}
	if s.Triggers != nil || s.Symptoms != nil || s.Frame != "" {
		description.Signs = &matrix.Signs{Triggers: s.Triggers, Symptoms: s.Symptoms, Frame: s.Frame}
	}
	return description
}

// textUnlessBuiltIn is the file that a report's readers lack. Load gives no other a built-in one's name.
func (s *Scenario) textUnlessBuiltIn() string {
	if _, err := fs.Stat(builtIn, s.Name+".yaml"); err == nil {
		return ""
	}
	text, _ := yamlfile.Encode(s) // Without it, the command to reproduce needs the user's own file.
	return text
}
