package matrix

// Problem is a known fault or trap, with one cause and one workaround. Several scenarios can show
// one problem, and one scenario can show different problems on different pairs.
type Problem struct {
	Title string `json:"title,omitempty"`
	// Source is the link to the report.
	Source string `json:"source,omitempty"`
	// FoundBy is "explore" for a problem that came from no report.
	FoundBy    string `json:"foundBy,omitempty"`
	Cause      string `json:"cause,omitempty"`
	Workaround string `json:"workaround,omitempty"`
	Signs
}

// Problem returns the problem that a scenario describes in its own file.
func (d Description) Problem() Problem {
	return Problem{Title: d.Title, Source: d.Source, FoundBy: d.FoundBy, Cause: d.Cause, Workaround: d.Workaround, Signs: d.Signs}
}

// ProblemNamed looks a problem up. A scenario's own problem has the scenario's name, and results
// without Problems have only those.
func (r *Results) ProblemNamed(name string) Problem {
	if problem, listed := r.Problems[name]; listed {
		return problem
	}
	return r.Scenarios[name].Problem()
}
