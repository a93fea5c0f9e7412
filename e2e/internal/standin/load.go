package standin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Load is what every trigger's server reports: a number, or one of the words below.
type Load string

const (
	// Down means that the servers refuse.
	Down Load = "down"
	// Absent means that their names do not even resolve, as if there were no stand-ins.
	Absent Load = "absent"
	// CronOpen is load 0 with the cron triggers' windows open.
	CronOpen Load = "cron-open"

	// DefaultLoads is what check and upgrade try.
	DefaultLoads = "0,1,10,100,1000,down"

	// MaxSharedLoad bounds a load for all triggers, and MaxOwnLoad one that is meant for a single object.
	MaxSharedLoad = 1_000_000
	MaxOwnLoad    = 1_000_000_000_000_000
	maxLoads      = 20
)

// Number is 0 for a load that is a word.
func (l Load) Number() int {
	number, _ := strconv.Atoi(string(l))
	return number
}

// ParseLoads reads the value of --load.
func ParseLoads(list string) ([]Load, error) {
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(list), ",", " "))
	if len(words) == 1 && words[0] == "none" {
		return nil, nil
	}
	if len(words) == 0 || len(words) > maxLoads {
		return nil, fmt.Errorf("--load takes 1 to %d steps, such as %s, or none", maxLoads, DefaultLoads)
	}
	var loads []Load
	for _, word := range words {
		load := Load(word)
		if number, err := strconv.Atoi(word); err == nil && number >= 0 && number <= MaxSharedLoad {
			load = Load(strconv.Itoa(number))
		} else if load != Down {
			return nil, fmt.Errorf("--load does not know %q; each step is a whole number from 0 to %d, or down", word, MaxSharedLoad)
		}
		if slices.Contains(loads, load) {
			return nil, fmt.Errorf("--load names %s twice; results hold one count for each load", load)
		}
		loads = append(loads, load)
	}
	return loads, nil
}
