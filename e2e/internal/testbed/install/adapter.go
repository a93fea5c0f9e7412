package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Metric is an external metric of an HPA.
type Metric struct {
	Name     string
	Selector metav1.LabelSelector
}

// ExternalMetrics returns those of an HPA's spec.
func ExternalMetrics(spec json.RawMessage) []Metric {
	var typed struct {
		Metrics []struct{ External *struct{ Metric Metric } }
	}
	_ = json.Unmarshal(spec, &typed) // The API server has checked the types.
	var metrics []Metric
	for _, metric := range typed.Metrics {
		if metric.External != nil {
			metrics = append(metrics, metric.External.Metric)
		}
	}
	return metrics
}

// ReadMetric asks the adapter as the HPA controller does, which makes KEDA read the trigger at once.
func (k *KEDA) ReadMetric(ctx context.Context, namespace string, metric Metric) error {
	body, err := k.client.Raw(ctx, fmt.Sprintf("/apis/external.metrics.k8s.io/v1beta1/namespaces/%s/%s?labelSelector=%s",
		namespace, url.PathEscape(strings.ToLower(metric.Name)), url.QueryEscape(labels.Set(metric.Selector.MatchLabels).String())))
	var answer struct {
		Message string
		Items   []json.RawMessage
	}
	_ = json.Unmarshal(body, &answer) // A body that is not JSON has neither.
	switch {
	case err != nil && answer.Message != "":
		return errors.New(answer.Message)
	case err == nil && len(answer.Items) == 0:
		return fmt.Errorf("the adapter has no value for %s", metric.Name)
	}
	return err
}

// AdapterWorks returns nil if the adapter can give the HPA controller the canary's metric right now.
func (k *KEDA) AdapterWorks(ctx context.Context) error {
	metrics := ExternalMetrics(k.canaryHPA().Stored)
	if len(metrics) == 0 {
		return errors.New("the canary's HPA has no metric")
	}
	return k.ReadMetric(ctx, k.canary.namespace, metrics[0])
}
