title: The annotation that pauses a ScaledObject is set to false
source: https://github.com/kedacore/keda/issues/5215
cause: KEDA looks only at whether the annotation is there, and not at its value.
workaround: Remove the annotation, and do not set it to false.
requires: {keda: ">=2.8"}

steps:
  - metric: 3
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app, annotations: {autoscaling.keda.sh/paused: "false"}}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}

want: created
wantReason: hpa-created
known:
  - keda: "2.12"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 1, not 3
    cause: >-
      The object is paused, and gets no HPA. Fixed in 2.13.0; earlier releases do not know the
      annotation.
