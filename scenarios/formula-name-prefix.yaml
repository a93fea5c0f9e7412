title: A formula has two triggers, and the second one's name is the start of the first one's
source: https://github.com/kedacore/keda/pull/4998
cause: >-
  KEDA takes the shorter name for a second metric of the first trigger, and renames it, so the
  formula finds no value. The link is to the feature; no report describes this.
workaround: List the trigger with the shorter name first.
requires: {keda: ">=2.12"}

steps:
  - metric: 2
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        advanced:
          scalingModifiers: {formula: queue_slow + queue, target: "1"}
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: metrics-api
            name: queue_slow
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
          - type: metrics-api
            name: queue
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}

want: created
wantReason: hpa-created
known:
  - keda: "2.12"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 2, not 4
    cause: The second trigger counts as 0. Fixed in 2.13.
