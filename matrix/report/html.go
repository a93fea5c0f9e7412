package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/search.js
	searchScript string
	//go:embed page/grid.js
	gridScript string
	//go:embed page/chart.js
	chartScript string
	//go:embed page/upgrade.js
	upgradeScript string
	//go:embed page/problems.js
	problemsScript string
	//go:embed page/objects.js
	objectsScript string
	//go:embed page/page.js
	pageScript string
)

// pageFile is what page/page.html is filled with.
type pageFile struct {
	Title, Summary, Provenance string
	Style                      template.CSS
	Script                     template.JS
	// ScriptDigest lets the page's security policy allow this script, and no other.
	ScriptDigest string
	Data         *pageData
}

func writeHTML(w io.Writer, x *index) error {
	data, err := x.pageData()
	if err != nil {
		return err
	}
	page, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	script := searchScript + gridScript + chartScript + upgradeScript + problemsScript + objectsScript + pageScript
	digest := sha256.Sum256([]byte(script))
	return page.Execute(w, pageFile{
		Title:        x.title(),
		Summary:      plaintext.Line(x.summary()),
		Provenance:   plaintext.Line(x.provenance()),
		Style:        template.CSS(pageStyle), //nolint:gosec // It is an embedded file.
		Script:       template.JS(script),     //nolint:gosec // These are embedded files.
		ScriptDigest: base64.StdEncoding.EncodeToString(digest[:]),
		Data:         data,
	})
}
