package httpapi

import "slices"

// The nodes of a document. Its leaves are the load, and the strings that filters look for.
type (
	object map[string]any
	list   []object
	// countedList is as long as the load.
	countedList []struct{}
)

// buildTree returns a document in which each location holds the load, or false if there is none.
func buildTree(locations []string, parse func(string) ([]step, bool), loadOf loads) (any, bool) {
	var root any
	for _, location := range locations {
		steps, ok := parse(location)
		if !ok {
			return nil, false
		}
		root, ok = place(root, steps, loadOf(location))
		if !ok {
			return nil, false
		}
	}
	return root, true
}

// place returns a node, which may be nil so far, with the load at the end of the steps.
// It returns false if something of another shape is in the way.
func place(node any, steps []step, load int) (any, bool) {
	if len(steps) == 0 {
		_, ok := shaped[int](node)
		return load, ok
	}
	switch steps[0].kind {
	case countStep:
		_, ok := shaped[countedList](node)
		return make(countedList, max(load, 0)), ok
	case filterStep:
		return placeInItem(node, steps[0], steps[1:], load)
	default:
		return placeInField(node, steps[0].key, steps[1:], load)
	}
}

func placeInField(node any, key string, rest []step, load int) (any, bool) {
	fields, ok := shaped[object](node)
	if !ok {
		return nil, false
	}
	if fields == nil {
		fields = object{}
	}
	fields[key], ok = place(fields[key], rest, load)
	return fields, ok
}

func placeInItem(node any, filter step, rest []step, load int) (any, bool) {
	items, ok := shaped[list](node)
	if !ok {
		return nil, false
	}
	index := slices.IndexFunc(items, func(item object) bool { return item[filter.key] == filter.value })
	if index < 0 {
		index = len(items)
		items = append(items, object{filter.key: filter.value})
	}
	_, ok = place(items[index], rest, load)
	return items, ok
}

// shaped returns a node as a T. One that does not exist yet can become anything.
func shaped[T any](node any) (T, bool) {
	value, ok := node.(T)
	return value, ok || node == nil
}
