title: An idle ScaledObject has an initialCooldownPeriod of an hour
source: https://github.com/kedacore/keda/issues/5008
cause: >-
  The field is newer than the CRD, so the API server drops it, and the target goes to zero at the
  first poll.
workaround: Before KEDA 2.14, keep minReplicaCount at 1 until the workload has had its first load.
requires: {keda: ">=2.8"}

steps:
  - metric: 0
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 0
        maxReplicaCount: 8
        pollingInterval: 1
        cooldownPeriod: 0
        initialCooldownPeriod: 3600
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}, stays: true}

want: created
wantReason: hpa-created
known:
  - keda: "<2.14"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 0, not 1
    cause: The field came with 2.14.0.
