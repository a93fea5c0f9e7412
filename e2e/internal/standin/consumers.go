package standin

// Consumers is how many replicas or Jobs the object that reads a subject has now.
type Consumers int

// UnknownConsumers holds outside the load steps, where nothing follows the replicas.
const UnknownConsumers Consumers = -1

// AreRunning is false only if it is known that there are none.
func (c Consumers) AreRunning() bool { return c != 0 }

// MaxListed is the highest load for a server that lists each piece of work.
const MaxListed = 10_000

// ListsWork reports whether a type of trigger counts the items of a list that its server sends whole.
func ListsWork(triggerType string) bool {
	return triggerType == "azure-pipelines" || triggerType == "github-runner" || triggerType == "selenium-grid"
}

// Split divides the load into work that has been taken and work that waits. Each consumer takes so many pieces.
func (c Consumers) Split(load, piecesEach int) (taken, waiting int) {
	load = min(load, MaxListed)
	taken = min(load, max(int(c), 0)*piecesEach)
	return taken, load - taken
}
