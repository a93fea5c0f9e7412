package vary

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/scalersource"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

// choices are what people write in one place: values that may well be valid, and slips.
type choices struct{ valid, slips []keda.Value }

func texts(all ...string) (values []keda.Value) {
	for _, text := range all {
		values = append(values, keda.ValueOf(text))
	}
	return values
}

// numberChoices are for a number in quotes, as triggers and annotations have them.
func numberChoices() choices {
	return choices{
		texts("0", "1", "3", "7", "20", "0.5", "2.5", "3.0", "0.0001"),
		texts("", "-1", "2,5", "010", " 3", "3\n", "1e1", "500m", "1k", "512Mi", "512MB", "80%", "30s"),
	}
}

func switchChoices() choices {
	return choices{texts("true", "false"), texts("True", "FALSE", "yes", "1", "0", "enable", "true\n", "")}
}

// wordChoices are for one of some fixed words.
func wordChoices(words []string) choices {
	c := choices{valid: texts(words...)}
	for _, word := range words {
		if word != "" {
			c.slips = append(c.slips, texts(strings.ToLower(word), strings.ToUpper(word[:1])+word[1:])...)
		}
	}
	c.slips = slices.DeleteFunc(c.slips, func(slip keda.Value) bool { return slices.Contains(c.valid, slip) })
	return c
}

// kubernetesWords are for the fields that a CRD leaves open, and whose words the HPA or kubectl fix.
var kubernetesWords = map[string][]string{
	"metricType":             {"AverageValue", "Value", "Utilization"},
	"selectPolicy":           {"Max", "Min", "Disabled"},
	"type":                   {"Pods", "Percent"},
	"kind":                   {"Deployment"},
	"apiVersion":             {"apps/v1", "v1"},
	"envSourceContainerName": {"main"},
	"containerName":          {"main"},
}

// wordsFor returns those that Kubernetes takes in a field, or nil if it takes any text.
func wordsFor(path keda.Path) []string {
	if !path.HasPrefix(jobSpecPath) {
		return kubernetesWords[path.Last()]
	}
	// The longest match wins, since a name such as type means something else in each block.
	for names := namesOf(path); len(names) > 0; names = names[1:] {
		if words, found := jobWords[strings.Join(names, ".")]; found {
			return words
		}
	}
	return nil
}

var (
	namesNumber   = regexp.MustCompile(`(?i)^activation|^age$|^timeout$|(value|target|threshold|length|count|size|index|offset|percentage|replicas)$`)
	namesSwitch   = regexp.MustCompile(`^(unsafe|use|enable|allow|exclude|scaleOn|scaleTo|limitTo|ensure|ignore)[A-Z]`)
	namesServer   = regexp.MustCompile(`^(address|addresses|hosts?|ports?|connection)$|(Endpoint|Suffix|Address)$`)
	namesIdentity = regexp.MustCompile(`(?i)identity|^awsRegion$|TokenProvider$`)
	namesDuration = regexp.MustCompile(`(Seconds|Period|Interval)$`)
)

// fieldChoices are for a field of a CRD, given what each release demands of it.
func fieldChoices(path keda.Path, fields []matrix.Field) choices {
	name := path.Last()
	var words []string
	for _, field := range fields {
		for _, encoded := range field.Enum {
			word, _ := keda.Value(encoded).Text()
			words = append(words, word)
		}
	}
	if words == nil {
		words = wordsFor(path)
	}
	var c choices
	switch kind := fields[len(fields)-1].Type; {
	case kind == "integer":
		c = integerChoices(name, fields)
	case kind == "boolean":
		c.valid = []keda.Value{"true", "false"}
	case kind == "object":
		c.valid = []keda.Value{"{}"}
	case kind == "array":
		c.valid = []keda.Value{"[]"}
	case kind == "":
		// Only a quantity has no type in a CRD, since it may be a number or a string.
		c = choices{[]keda.Value{"0", "1", `"0.05"`, `"50m"`}, []keda.Value{"0.05", `"5%"`, `"-0.1"`}}
	case words != nil:
		c = wordChoices(words)
		c.valid = append(c.valid, `""`)
	case namesNumber.MatchString(name):
		c = numberChoices()
	default:
		c = nameChoices()
	}
	c.valid = append(c.valid, keda.Absent)
	return c
}

func integerChoices(name string, fields []matrix.Field) choices {
	c := choices{[]keda.Value{"0", "1", "2", "10"}, []keda.Value{"-1"}}
	if namesDuration.MatchString(name) {
		c.valid = append(c.valid, "1800", "7200")
	}
	for _, field := range fields {
		if field.Min != nil {
			c.valid = append(c.valid, keda.ValueOf(*field.Min))
			c.slips = append(c.slips, keda.ValueOf(*field.Min-1))
		}
		if field.Max != nil {
			c.valid = append(c.valid, keda.ValueOf(*field.Max))
			c.slips = append(c.slips, keda.ValueOf(*field.Max+1))
		}
	}
	return c
}

func nameChoices() choices {
	return choices{
		texts("orders", "new-orders", "new_orders", "new.orders", "NewOrders", "1orders"),
		texts("", "new orders", "shop/orders", "orders ", "orders:new", strings.Repeat("orders-", 10)+"new"),
	}
}

// parameterChoices are for a key of a trigger's metadata, whose value in a sound object may be known.
func parameterChoices(parameter scalersource.Parameter, sound string) choices {
	example := cmp.Or(sound, parameter.Default)
	_, notNumber := strconv.ParseFloat(example, 64)
	var c choices
	switch {
	case strings.Contains(sound, "${"):
		c = addressChoices(sound)
	// A made-up value here would send KEDA to an absent server, and keep all other cases waiting.
	case sound == "" && namesServer.MatchString(parameter.Name):
	case sound == "" && namesIdentity.MatchString(parameter.Name):
	case parameter.Allowed != nil:
		c = wordChoices(parameter.Allowed)
		c.slips = append(c.slips, texts(parameter.Allowed[0]+" ", strings.ToUpper(parameter.Allowed[0]), "")...)
	case example == "true" || example == "false" || namesSwitch.MatchString(parameter.Name):
		c = switchChoices()
	case notNumber == nil || example == "" && namesNumber.MatchString(parameter.Name):
		c = numberChoices()
	case kubernetesWords[parameter.Name] != nil:
		c = wordChoices(kubernetesWords[parameter.Name])
	case example == "":
		c = choices{texts("orders", "a=b", "a=b,c=d", "1,2", "1-3"), texts("", "a=b, c=d", "a=b,", "a=b=c", "a=", "a:b", "1, 2", "3-1")}
	default:
		c = textChoices(example)
	}
	c.valid = append(c.valid, keda.Absent)
	return c
}

func textChoices(example string) choices {
	c := choices{
		texts(example, example+","+example),
		texts("", strings.ToUpper(example), strings.ToLower(example), example+" ", example+"\n", example+", "+example, example+","),
	}
	// A plain word may be a name of the user's choosing.
	if strings.Trim(example, "abcdefghijklmnopqrstuvwxyz") == "" {
		names := nameChoices()
		c.valid = append(c.valid, names.valid...)
		c.slips = append(c.slips, names.slips...)
	}
	return c
}

var port = regexp.MustCompile(`:\d+`)

// addressChoices keep the host, so that nothing is ever aimed elsewhere.
func addressChoices(address string) choices {
	_, withoutScheme, hasScheme := strings.Cut(address, "://")
	c := choices{texts(port.ReplaceAllString(address, "")), texts("", address+"/", address+",", address+" ", address+"\n", " "+address)}
	if hasScheme {
		c.slips = append(c.slips, keda.ValueOf(withoutScheme))
	} else {
		c.slips = append(c.slips, texts(address+", "+address)...)
	}
	return c
}
