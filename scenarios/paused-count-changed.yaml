title: The count in the paused-replicas annotation is changed from 2 to 4
source: https://github.com/kedacore/keda/pull/4809
cause: >-
  Once it has paused an object, the operator does not look at the annotation's value again. The link
  is to the change that reworked pausing; no report describes this.
workaround: Remove the annotation, and then set it with the new count.
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app, annotations: {team: shop}}
      spec: &spec
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {team: shop, autoscaling.keda.sh/paused-replicas: "2"}
      spec: *spec
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {team: shop, autoscaling.keda.sh/paused-replicas: "4"}
      spec: *spec
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}
  # Only some releases keep the HPA of a paused object.
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {team: shop}
      spec: *spec

want: created
wantReason: hpa-created
known:
  - keda: "2.11"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 2, not 4
    cause: The target stays at the first count. Fixed in 2.12.
