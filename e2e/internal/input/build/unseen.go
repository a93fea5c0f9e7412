package build

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// unseen is something that a deployer deploys, and that is not at hand.
type unseen struct {
	why string
	// mayScale is set if the input gives a sign that KEDA's objects are among it.
	mayScale bool
}

func (o *Object) missOtherRepository(mayScale bool) {
	o.unseen = append(o.unseen, unseen{why: "it deploys a path that is not in this repository; check that repository too", mayScale: mayScale})
}

// noteUnseen accounts for the objects that make other objects only on the user's cluster.
func (b *Bundle) noteUnseen(left files.LeftOut) {
	for _, o := range b.Objects {
		if o.unseen != nil {
			left.Add("what these deploy, which was not seen", fmt.Sprintf("%s %s (%s)", o.Kind, o.Name, o.Origin()))
		}
		if missed, mayScale := lo.Find(o.unseen, func(u unseen) bool { return u.mayScale }); mayScale {
			why := "it mentions KEDA or triggers, and " + missed.why
			b.Untried = append(b.Untried, Untried{Label: o.LabelWithKind(), Origin: o.Origin(), Why: why})
			continue
		}
		// What is nested in a deployer is among its values, and comes out of its chart.
		if o.isFollowed {
			continue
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

func (o *Object) giveUpNested(nested *document.Document, label Label) {
	why := fmt.Sprintf("the %s at %s is nested in the %s %q; render that, and check the output", nested.Kind, nested.Origin(), o.Kind, o.Name)
	if nested.IsScalable() {
		o.Bundle.Untried = append(o.Bundle.Untried, Untried{Label: label, Origin: nested.Origin(), Why: why})
	} else {
		o.Bundle.Notice("not tried: %s", why)
	}
}
