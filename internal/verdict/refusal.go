package verdict

// RealRefusal ends the text of a stand-in's error that the real server would give too. Any other
// failure of a trigger on a stand-in is a limit of the suite, and never a finding.
const RealRefusal = "(as the real server would refuse it)"

// UnknownField is how the API server, and a check, begin to name a field that an object's kind does not have.
const UnknownField = "unknown field "
