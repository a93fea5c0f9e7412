package httpapi

import (
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	cbor "k8s.io/apimachinery/pkg/runtime/serializer/cbor/direct"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
)

// cloudWatch answers GetMetricData, in the query protocol of older SDKs and the CBOR one of newer.
type cloudWatch struct{}

func (cloudWatch) triggerType() string { return "aws-cloudwatch" }

func (cloudWatch) plan(parameters map[string]string) (standin.Plan, bool) {
	if !identity.HasAWSCredentials(parameters) {
		return standin.Plan{}, false
	}
	subject := cloudWatchSubject(parameters["expression"], parameters["namespace"], parameters["metricName"], parameters["dimensionValue"])
	return planForSDKAt(awsEndpoint("monitoring", parameters), subject)
}

// cloudWatchSubject has no spaces in the dimensions' values, which only some releases trim.
func cloudWatchSubject(expression, namespace, metric, dimensionValues string) string {
	if expression != "" || metric == "" {
		return expression
	}
	return namespace + " " + metric + " " + strings.ReplaceAll(dimensionValues, " ", "")
}

func (cloudWatch) answer(request *http.Request, loadOf loads) (reply, bool) {
	switch {
	case strings.HasSuffix(request.URL.Path, "/operation/GetMetricData"):
		return answerCloudWatchCBOR(request, loadOf), true
	case request.PostFormValue("Action") == "GetMetricData":
		return answerMetricData(request.PostForm, loadOf, func(load int) reply {
			response := struct {
				XMLName xml.Name `xml:"GetMetricDataResponse"`
				Value   int      `xml:"GetMetricDataResult>MetricDataResults>member>Values>member"`
			}{Value: load}
			return encoded("text/xml", xml.Marshal, response)
		}), true
	}
	return reply{}, false
}

// cborMetricData is {"MetricDataResults": [{"Values": [N]}]} up to the four bytes of N. Kubernetes's
// encoder would write the keys as byte strings, which the SDK refuses.
const cborMetricData = "\xa1\x71MetricDataResults\x81\xa1\x66Values\x81\x1a"

func answerCloudWatchCBOR(request *http.Request, loadOf loads) reply {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return notUnderstood()
	}
	var document map[string]any
	err = cbor.Unmarshal(body, &document)
	if err != nil {
		return notUnderstood()
	}
	form := url.Values{}
	addAsAWSForm(form, "", document)
	return answerMetricData(form, loadOf, func(load int) reply {
		return reply{
			status:      http.StatusOK,
			contentType: "application/cbor",
			header:      http.Header{"Smithy-Protocol": {"rpc-v2-cbor"}},
			body:        binary.BigEndian.AppendUint32([]byte(cborMetricData), uint32(load)),
		}
	})
}

// addAsAWSForm spells a document as the query protocol does, so that both are recorded alike.
func addAsAWSForm(form url.Values, path string, document any) {
	switch typed := document.(type) {
	case map[string]any:
		for name, field := range typed {
			addAsAWSForm(form, path+"."+name, field)
		}
	case []any:
		for i, item := range typed {
			addAsAWSForm(form, fmt.Sprintf("%s.member.%d", path, i+1), item)
		}
	default:
		form.Set(strings.TrimPrefix(path, "."), fmt.Sprint(typed))
	}
}

// answerMetricData records the fields that choose the value, and the window's length for its ends.
func answerMetricData(form url.Values, loadOf loads, encode func(load int) reply) reply {
	start, startErr := time.Parse(time.RFC3339, form.Get("StartTime"))
	end, endErr := time.Parse(time.RFC3339, form.Get("EndTime"))
	if startErr != nil || endErr != nil {
		return notUnderstood()
	}
	fields := url.Values{}
	for _, path := range slices.Sorted(maps.Keys(form)) {
		fields.Add(path[strings.LastIndex(path, ".")+1:], form.Get(path))
	}
	field := func(name string) string { return strings.Join(fields[name], ";") }
	text := "GetMetricData"
	for _, name := range []string{"AccountId", "Expression", "Namespace", "MetricName", "Name", "Value", "Stat", "Unit", "Period"} {
		if field(name) != "" {
			text += " " + name + "=" + field(name)
		}
	}
	text += " window=" + end.Sub(start).String()
	subject := cloudWatchSubject(field("Expression"), field("Namespace"), field("MetricName"), field("Value"))
	return encode(loadOf(subject)).reading(text, subject)
}
