title: A target that is paused at 1 replica is scaled to 4, as by a Helm upgrade
source: https://github.com/kedacore/keda/pull/2765
cause: >-
  KEDA sets the paused count once, and then stops polling and deletes the HPA, so nothing holds the
  count. The link is to the feature; no report in KEDA's tracker describes this.
workaround: Leave replicas out of the workload's manifest.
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
        annotations: {team: shop, autoscaling.keda.sh/paused-replicas: "1"}
      spec: *spec
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}
  - scale: 4
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}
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
  - keda: ">=2.11"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 4, not 1
    cause: From 2.11.0 the target stays at 4. Earlier releases set the paused count at each poll.
