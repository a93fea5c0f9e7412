package kedalog

import "strings"

// Seek has the journal keep the operator's first line that names a namespace and holds a text.
func (j *Journal) Seek(namespace, text string) {
	j.lock.Lock()
	defer j.lock.Unlock()
	if j.sought[namespace] == nil {
		j.sought[namespace] = map[string]string{}
	}
	j.sought[namespace][text] = ""
}

// Found returns that line, if there has been one.
func (j *Journal) Found(namespace, text string) string {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.sought[namespace][text]
}

func (j *Journal) addIfSought(line string) {
	for namespace, lines := range j.sought {
		for text, found := range lines {
			if found == "" && strings.Contains(line, namespace) && strings.Contains(line, text) {
				lines[text] = line
			}
		}
	}
}
