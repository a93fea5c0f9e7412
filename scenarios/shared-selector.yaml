title: Two Deployments have the same selector, and a ScaledObject each
source: https://github.com/kubernetes/kubernetes/pull/112011
cause: >-
  The HPA controller refuses to scale a target whose pods another HPA selects too, even for an
  external metric. KEDA admits both objects and reports them ready.
workaround: Give each Deployment a selector that matches only its own pods.
symptoms:
  - AmbiguousSelector
  - are controlled by multiple HPAs
class: trap
requires: {keda: ">=2.8"}

steps:
  - pods: ready
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: other}
      spec:
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec:
            containers:
              - {name: main, image: none, resources: {requests: {cpu: 100m}}}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec:
            containers:
              - {name: main, image: none, resources: {requests: {cpu: 100m}}}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: other}
      spec:
        scaleTargetRef: {name: other}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 3
  - expect:
      kind: HorizontalPodAutoscaler
      name: keda-hpa-app
      fields: {'status.conditions[?(@.type=="ScalingActive")].reason': ValidMetricFound}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}

want: created
wantReason: hpa-created
known:
  - kubernetes: ">=1.26"
    outcome: wrong
    reason: unmet
    symptom: is AmbiguousSelector, not ValidMetricFound
    cause: Kubernetes 1.26 added the check (kedacore/keda#4683).
