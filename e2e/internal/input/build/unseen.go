package build

import (
	"fmt"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// noteUnseen accounts for the objects that make other objects only on the user's cluster.
func (b *Bundle) noteUnseen(left files.LeftOut) {
	for _, o := range b.Objects {
		if o.deploysUnseen() {
			left.Add("what these deploy, which was not seen", fmt.Sprintf("%s %s (%s)", o.Kind, o.Name, o.Origin()))
		}
		objects, inText := o.Nested()
		for _, nested := range objects {
			o.giveUpNested(nested, (&Object{Document: nested, Bundle: b}).Label(nil))
		}
		for _, nested := range inText {
			o.giveUpNested(nested, b.label(nested.Kind+" in "+o.LabelWithKind().Name))
		}
	}
}

func (o *Object) deploysUnseen() bool {
	switch o.Kind {
	case "HelmRelease":
		return true
	case "HelmChart":
		return o.Group() == "helm.cattle.io"
	case "Application", "ApplicationSet":
		return o.Group() == "argoproj.io"
	}
	return o.IsFluxKustomization() && !o.isFollowed
}

func (o *Object) giveUpNested(nested *document.Document, label Label) {
	why := fmt.Sprintf("the %s at %s is nested in the %s %q; render that, and check the output", nested.Kind, nested.Origin(), o.Kind, o.Name)
	if nested.IsScalable() {
		o.Bundle.Untried = append(o.Bundle.Untried, Untried{Label: label, Origin: nested.Origin(), Why: why})
	} else {
		o.Bundle.Notice("not tried: %s", why)
	}
}
